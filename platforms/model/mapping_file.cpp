#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>
#include <span>

#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/names.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"
#include "platforms/model/mapping.hpp"

namespace platforms {
namespace {

struct MappingLine {
  int number;
  std::vector<std::string_view> words;
};

struct MappingEntry {
  int line;
  std::string node;
  std::int64_t slots = 1;
};

// A comma within a range's brackets separates no hosts.
std::string with_plain_separators(std::string_view text) {
  std::string plain(text);
  if (plain.find('\n') == std::string::npos) std::ranges::replace(plain, '\r', '\n');
  bool in_range = false;
  for (char& c : plain) {
    in_range = c == '[' || (in_range && c != ']' && c != '\n');
    if ((c == ',' && !in_range) || c == ';' || c == '"') c = ' ';
  }
  return plain;
}

std::vector<MappingLine> filled_lines(std::string_view text) {
  std::vector<MappingLine> lines;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (auto words = words_of(trim(line.substr(0, line.find('#')))); !words.empty())
      lines.push_back({number, std::move(words)});
  }
  return lines;
}

/// The first `most` hosts of Slurm's `n[01-03,07]`. Each further pair of brackets counts faster than the one before.
std::vector<std::string> hosts_in_range(std::string_view word, std::size_t most) {
  constexpr std::size_t longest_name = 255, longest_number = 9;
  const auto malformed = [&] {
    return InputError("{} is no range of hosts; write it like pc[1-4] or n[01-03,07]", in_quotes(word));
  };
  const auto number = [&](std::string_view digits) {
    if (digits.empty() || digits.size() > longest_number || digits.find_first_not_of("0123456789") != digits.npos)
      throw malformed();
    return static_cast<int>(*to_number(digits));
  };
  std::vector<std::string> names{""};
  std::string_view rest = word;
  for (auto open = rest.find('['); open != rest.npos; open = rest.find('[')) {
    const auto close = rest.find(']', open);
    if (close == rest.npos || names.back().size() + open + rest.size() - rest.rfind(']') > longest_name)
      throw malformed();
    std::vector<std::string> longer;
    for (const std::string& name : names)
      for (const std::string_view part : split(rest.substr(open + 1, close - open - 1), ',')) {
        const std::string_view first = part.substr(0, part.find('-'));
        const int last = number(part.substr(part.find('-') + 1));
        if (last < number(first)) throw malformed();
        for (int at = number(first); at <= last && longer.size() < most; ++at)
          longer.push_back(fmt::format("{}{}{:0{}}", name, rest.substr(0, open), at, first.size()));
      }
    if (longer.empty()) throw malformed();
    names = std::move(longer);
    rest.remove_prefix(close + 1);
  }
  for (std::string& name : names) name += rest;
  return names;
}

bool is_host_name(std::string_view name) {
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c > 127; };
  const auto is_allowed = [&](unsigned char c) {
    return is_letter(c) || std::string_view("0123456789.-_@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  const bool is_address = std::ranges::count(name, '.') == 3;
  return std::ranges::all_of(name, is_allowed) && (is_address || std::ranges::any_of(name, is_letter));
}

class MappingFile {
 public:
  MappingFile(std::string_view name, int ranks, int nodes, const std::vector<Host>& hosts)
      : name_(name), ranks_(ranks), nodes_(nodes), hosts_(hosts) {
    for (const Host& host : hosts) {
      numbers_.emplace(lower(host.name), host_names_.size());
      host_names_.emplace_back(host.name);
    }
  }

  std::vector<Node> read(std::string_view text, int ranks_per_node) {
    const std::string plain = with_plain_separators(text);
    try {
      read_entries(filled_lines(plain));
      number_names();
      return placed(ranks_per_node);
    } catch (const UnsupportedSetting& error) {
      throw UnsupportedSetting("{}, line {}: {}", name_, line_, error.what());
    } catch (const InputError& error) {
      throw InputError("{}, line {}: {}", name_, line_, error.what());
    }
  }

 private:
  bool is_platform_host(std::string_view word) const { return !hosts_.empty() && numbers_.contains(lower(word)); }
  bool is_bare_number(std::string_view word) const { return to_number(word) && !is_platform_host(word); }

  std::optional<double> node_number(std::string_view word) const {
    if (is_platform_host(word)) return std::nullopt;
    return to_number(word.substr(hosts_.empty() && (word.starts_with('n') || word.starts_with('N')) ? 1 : 0));
  }

  bool ends_in_count(const MappingLine& line) const {
    return line.words.size() == 2 && !is_bare_number(line.words[0]) && is_bare_number(line.words[1]);
  }

  void read_entries(std::span<const MappingLine> lines) {
    constexpr auto nodes = std::to_array<std::string_view>({"node", "nodes", "host", "hosts", "hostname"});
    constexpr auto counts = std::to_array<std::string_view>({"slots", "count", "cores", "cpus"});
    const auto is_heading = [&](std::string_view word) {
      return !is_platform_host(word) && (find_name(word, nodes) || find_name(word, counts) || lower(word) == "rank");
    };
    const bool is_headed = !lines.empty() && std::ranges::all_of(lines[0].words, is_heading);
    const auto rows = lines.subspan(is_headed ? 1 : 0);
    refuse_other_numbers(rows);
    const bool has_counts = is_headed && lines[0].words.size() == 2 && find_name(lines[0].words[1], counts);
    if (is_headed && (!find_name(lines[0].words[0], nodes) || (lines[0].words.size() > 1 && !has_counts))) {
      line_ = lines[0].number;
      throw InputError("the columns must be host, or host and slots, in the order of the ranks");
    }
    if (!has_counts) refuse_doubtful_counts(rows);
    refuse_title(rows);
    for (const MappingLine& line : rows) {
      line_ = line.number;
      if (std::ranges::all_of(line.words, is_heading))
        throw InputError("a header must be the first line; start each line above it with #");
      if (ends_in_count(line) || (has_counts && line.words.size() == 2))
        add(line.words[0], line.words[1]);
      else
        add_words(line.words);
    }
  }

  // Nodes past the last rank are left unused, so numbers that are no nodes would go unnoticed.
  void refuse_other_numbers(std::span<const MappingLine> lines) {
    if (ranks_ < 2 || lines.size() < 2) return;
    line_ = lines[0].number;
    std::size_t words = 0;
    int numbered = 0;
    for (const MappingLine& line : lines) {
      words += line.words.size();
      if (line.words.size() == 2 && to_number(line.words[0]) == numbered) ++numbered;
    }
    if (numbered >= ranks_ && numbered == std::ssize(lines))
      throw InputError("the first column could be ranks or nodes; list only the nodes, one a line");
    if (lines[0].words.size() == 1 && to_number(lines[0].words[0]) == ranks_ && words == ranks_ + std::size_t{1})
      throw InputError("{0} could be a count or a node; delete a count, and write a node as n{0}", ranks_);
  }

  // `n0 2` could also be two nodes, unless every line has that form and the 2 comes again.
  void refuse_doubtful_counts(std::span<const MappingLine> lines) {
    const auto has_count = [&](const MappingLine& line) { return ends_in_count(line); };
    const auto doubtful = std::ranges::find_if(
        lines, [&](const MappingLine& line) { return has_count(line) && node_number(line.words[0]); });
    if (doubtful == lines.end()) return;
    std::set<std::string_view> counts;
    for (const MappingLine& line : lines) counts.insert(line.words.back());
    if (std::ranges::all_of(lines, has_count) && counts.size() < lines.size()) return;
    line_ = doubtful->number;
    throw InputError("{1} could be a count or a node; write {0}:{1} or {0} n{1}", doubtful->words[0],
                     doubtful->words[1]);
  }

  // Any word could name a host, so only its form shows that a line is no list of hosts.
  void refuse_title(std::span<const MappingLine> lines) {
    const auto names_several = [&](const MappingLine& line) {
      return line.words.size() > 1 && !node_number(line.words[1]) && line.words[1].find('=') == std::string_view::npos;
    };
    const auto several = std::ranges::count_if(lines, names_several);
    if (!hosts_.empty() || several == 0 || 2 * several > std::ssize(lines)) return;
    line_ = std::ranges::find_if(lines, names_several)->number;
    throw InputError("the line could be a title or several hosts; start it with #, or write one host a line");
  }

  void add_words(std::span<const std::string_view> words) {
    // Open MPI has three words for the slots, and a maximum for each, which only allows oversubscribing.
    constexpr auto options = std::to_array<std::string_view>(
        {"slots", "cpu", "count", "max_slots", "max_cpu", "max_count", "slots_max", "cpu_max", "count_max"});
    const auto is_option = [](std::string_view word) { return word.find('=') != std::string_view::npos; };
    for (auto word = words.begin(); word != words.end();) {
      const auto colon = word->rfind(':');
      const std::string_view node = word->substr(0, colon);
      std::string_view slots = colon == std::string_view::npos ? "1" : word->substr(colon + 1);
      for (++word; word != words.end() && is_option(*word); ++word)
        if (choose_name(word->substr(0, word->find('=')), options, "hostfile option") < 3)
          slots = word->substr(word->find('=') + 1);
      add(node, slots);
    }
  }

  void add(std::string_view word, std::string_view slots) {
    const auto count = parse_count(slots, 1, limits::processors, "slots");
    const auto wanted = std::max<std::ptrdiff_t>(1, ranks_ - std::ssize(entries_));
    for (std::string& node : hosts_in_range(word, wanted)) entries_.push_back({line_, std::move(node), count});
  }

  // A title or a typing mistake must not pass for a host, so a name may stand among numbers only where it is their
  // node 0 or the like, as `master` is before `n1` and `n2`.
  void number_names() {
    const auto named = std::ranges::find_if(entries_, [&](const auto& entry) { return !node_number(entry.node); });
    if (named == entries_.end()) return;
    for (const MappingEntry& entry : entries_) {
      const auto number = node_number(entry.node);
      const Node in_order = hosts_.empty() ? numbers_.try_emplace(lower(entry.node), numbers_.size()).first->second : 0;
      line_ = number ? named->line : entry.line;
      if (number && (is_bare_number(entry.node) || *number != in_order))
        throw InputError(
            "{} is no node number, as {} on line {} is; give all nodes numbers or all names, write a count "
            "like pc1:2, and start a remark with #",
            in_quotes(named->node), in_quotes(entry.node), entry.line);
      if (!number && hosts_.empty() && !is_host_name(entry.node))
        throw InputError("{} is no node; write a host's name, or a number such as 5 or n5", in_quotes(entry.node));
    }
  }

  Node node_of(std::string_view name) const {
    const auto host = numbers_.find(lower(name));
    const auto number = host == numbers_.end() ? node_number(name) : host->second;
    if (!number) throw InputError("unknown host {}; {}", in_quotes(name), name_hint(name, host_names_));
    const auto node = checked_count(*number, 0, limits::processors, "the node");
    if (node >= nodes_)
      throw UnsupportedSetting("there is no node {}{}; the machine has nodes 0 to {}", node,
                               is_bare_number(name) ? "" : fmt::format(" for {}", in_quotes(name)), nodes_ - 1);
    return static_cast<Node>(node);
  }

  std::vector<Node> placed(int ranks_per_node) {
    std::vector<Node> mapping;
    std::map<Node, int> load;
    for (const MappingEntry& entry : entries_) {
      if (std::ssize(mapping) == ranks_) break;
      line_ = entry.line;
      const Node node = node_of(entry.node);
      const int room = hosts_.empty() ? ranks_per_node : hosts_[node].cores;
      for (int slot = 0; slot < entry.slots && std::ssize(mapping) < ranks_; ++slot) {
        if (++load[node] > room)
          throw InputError("node {} is given more than {} rank{}; {}", in_quotes(entry.node), room,
                           room == 1 ? "" : "s",
                           hosts_.empty() ? "raise ranks_per_node" : "each rank needs a processor of its own");
        mapping.push_back(node);
      }
    }
    return mapping;
  }

  std::string_view name_;
  int ranks_, nodes_;
  const std::vector<Host>& hosts_;
  std::vector<std::string_view> host_names_;
  /// By name in lower case: the platform's hosts, or else the file's in the order that it first names them.
  std::map<std::string, Node> numbers_;
  std::vector<MappingEntry> entries_;
  /// The line that an error is about.
  int line_ = 0;
};

}  // namespace

std::vector<Node> listed_mapping(std::string_view text, std::string_view file_name, int ranks, int nodes,
                                 const std::vector<Host>& hosts, int ranks_per_node) {
  std::vector<Node> mapping = MappingFile(file_name, ranks, nodes, hosts).read(text, ranks_per_node);
  if (std::ssize(mapping) < ranks)
    throw UnsupportedSetting(
        "{} places {} ranks, but the run has {}; list a node for each rank, or give each host its "
        "slots, such as pc1:2",
        file_name, mapping.size(), ranks);
  return mapping;
}

}  // namespace platforms
