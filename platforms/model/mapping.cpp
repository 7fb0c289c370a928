#include "platforms/model/mapping.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/names.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/random.hpp"
#include "platforms/base/text.hpp"

namespace platforms {
namespace {

struct MappingEntry {
  std::string_view node;
  std::int64_t slots = 1;
};

std::vector<MappingEntry> entries_on(std::string_view line) {
  const auto slots = [](std::string_view text) { return parse_count(text, 1, limits::processors, "slots"); };
  std::vector<MappingEntry> entries;
  for (const std::string_view word : words_of(line)) {
    if (const auto equals = word.find('='); equals != std::string_view::npos && !entries.empty()) {
      // Open MPI has three words for the slots, and a maximum for each, which only allows oversubscribing.
      constexpr std::array<std::string_view, 9> options{"slots",     "cpu",       "count",   "max_slots", "max_cpu",
                                                        "max_count", "slots_max", "cpu_max", "count_max"};
      if (choose_name(word.substr(0, equals), options, "hostfile option") < 3)
        entries.back().slots = slots(word.substr(equals + 1));
    } else if (const auto colon = word.rfind(':'); colon != std::string_view::npos) {
      entries.push_back({word.substr(0, colon), slots(word.substr(colon + 1))});
    } else {
      entries.push_back({word});
    }
  }
  return entries;
}

std::optional<double> node_number(std::string_view name) {
  return to_number(name.substr(name.starts_with('n') || name.starts_with('N') ? 1 : 0));
}

class NodeFinder {
 public:
  NodeFinder(int nodes, const std::vector<Host>& hosts) : nodes_(nodes) {
    for (const Host& host : hosts) {
      numbers_.emplace(lower(host.name), names_.size());
      names_.emplace_back(host.name);
    }
  }

  Node get(std::string_view name) const {
    if (const auto host = numbers_.find(lower(name)); host != numbers_.end()) return host->second;
    const auto number = names_.empty() ? node_number(name) : to_number(name);
    if (!number && names_.empty())
      throw InputError("{} is no node; write node numbers, such as 5 or n5", in_quotes(name));
    if (!number) throw InputError("unknown host {}; {}", in_quotes(name), name_hint(name, names_));
    const auto node = checked_count(*number, 0, limits::processors, "the node");
    if (node >= nodes_)
      throw UnsupportedSetting("there is no node {}; the machine has nodes 0 to {}", node, nodes_ - 1);
    return static_cast<Node>(node);
  }

 private:
  int nodes_;
  std::map<std::string, Node> numbers_;
  std::vector<std::string_view> names_;
};

struct MappingLine {
  int number;
  std::string_view text;
};

std::vector<MappingLine> filled_lines(std::string_view text) {
  std::vector<MappingLine> lines;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (const auto filled = trim(line.substr(0, line.find('#'))); !filled.empty()) lines.push_back({number, filled});
  }
  return lines;
}

// Nodes past the last rank are left unused, so numbers that are no nodes would go unnoticed.
void refuse_other_numbers(std::span<const MappingLine> lines, std::string_view file_name, int ranks) {
  if (ranks < 2 || std::ssize(lines) < 2) return;
  std::size_t words = 0;
  int numbered = 0;
  for (const MappingLine& line : lines) {
    const auto on_line = words_of(line.text);
    words += on_line.size();
    if (on_line.size() == 2 && to_number(on_line[0]) == numbered) ++numbered;
  }
  if (numbered >= ranks && numbered == std::ssize(lines))
    throw InputError("{}, line {}: the first column could be ranks or nodes; list only the nodes, one a line",
                     file_name, lines[0].number);
  if (to_number(lines[0].text) == ranks && words == static_cast<std::size_t>(ranks) + 1)
    throw InputError("{}, line {}: {} could be a count or a node; delete a count, and write a node as n{}", file_name,
                     lines[0].number, ranks, ranks);
}

}  // namespace

std::vector<Node> linear_mapping(int ranks) {
  std::vector<Node> nodes(ranks);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

std::vector<Node> gray_mapping(const Topology& topology, const Shape& grid) {
  if (topology.name() != "hypercube")
    throw UnsupportedSetting("mapping gray needs a hypercube, and the topology is {}", topology.name());
  if (!std::has_single_bit(static_cast<unsigned>(node_count(grid))))
    throw UnsupportedSetting("mapping gray needs grid sides that are powers of two, and the grid is {}",
                             format_shape(grid));
  std::vector<Node> nodes = linear_mapping(node_count(grid));
  for (Node& node : nodes) {
    int rest = std::exchange(node, 0), stride = 1;
    for (auto axis = grid.size(); axis-- > 0; rest /= grid[axis], stride *= grid[axis]) {
      const int coordinate = rest % grid[axis];
      node += (coordinate ^ (coordinate >> 1)) * stride;
    }
  }
  return nodes;
}

// Not std::shuffle, whose result differs between standard libraries.
std::vector<Node> random_mapping(int nodes, int ranks, std::uint64_t seed) {
  const RandomStream random(seed, mapping_stream);
  std::vector<Node> order = linear_mapping(nodes);
  for (int rank = 0; rank < ranks; ++rank) std::swap(order[rank], order[rank + random.bits(rank) % (nodes - rank)]);
  order.resize(ranks);
  return order;
}

std::vector<Node> with_shared_nodes(std::vector<Node> nodes, int ranks_per_node, int ranks) {
  nodes.resize(ranks);
  for (int rank = ranks - 1; rank > 0; --rank) nodes[rank] = nodes[rank / ranks_per_node];
  return nodes;
}

std::optional<Shape> grid_of_nodes(Shape grid, int ranks_per_node) {
  if (ranks_per_node >= node_count(grid)) return Shape(grid.size(), 1);
  for (auto axis = grid.size(); axis-- > 0;) {
    const int together = std::min(ranks_per_node, grid[axis]);
    if (grid[axis] % together != 0 || ranks_per_node % together != 0) return std::nullopt;
    grid[axis] /= together;
    ranks_per_node /= together;
  }
  return grid;
}

std::vector<Node> listed_mapping(std::string_view text, std::string_view file_name, int ranks, int nodes,
                                 const std::vector<Host>& hosts, int ranks_per_node) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](char c) { return c == ',' || c == ';' || c == '"'; }, ' ');
  if (plain.find('\n') == std::string::npos) std::ranges::replace(plain, '\r', '\n');

  const NodeFinder finder(nodes, hosts);
  std::vector<Node> mapping;
  std::map<Node, int> load;
  const auto place = [&](const MappingEntry& entry) {
    const Node node = finder.get(entry.node);
    const int room = hosts.empty() ? ranks_per_node : hosts[node].cores;
    for (int slot = 0; slot < entry.slots && std::ssize(mapping) < ranks; ++slot) {
      if (++load[node] > room)
        throw InputError("node {} is given more than {} rank{}; {}", in_quotes(entry.node), room, room == 1 ? "" : "s",
                         hosts.empty() ? "raise ranks_per_node" : "each rank needs a processor of its own");
      mapping.push_back(node);
    }
  };
  // A mistyped first host must not pass for a title, so only lists of numbers may have one.
  const auto starts_list = [&](const MappingLine& line) {
    const std::string_view word = words_of(line.text)[0];
    return !hosts.empty() || node_number(word.substr(0, word.find(':'))).has_value();
  };
  std::vector<MappingLine> lines = filled_lines(plain);
  lines.erase(lines.begin(), std::ranges::find_if(lines, starts_list));
  refuse_other_numbers(lines, file_name, ranks);

  for (const auto& [number, line] : lines) {
    try {
      for (const MappingEntry& entry : entries_on(line))
        if (std::ssize(mapping) < ranks) place(entry);
    } catch (const UnsupportedSetting& error) {
      throw UnsupportedSetting("{}, line {}: {}", file_name, number, error.what());
    } catch (const InputError& error) {
      throw InputError("{}, line {}: {}", file_name, number, error.what());
    }
  }
  if (std::ssize(mapping) < ranks)
    throw UnsupportedSetting("{} places {} ranks, but the run has {}; list one node for each rank{}", file_name,
                             mapping.size(), ranks, hosts.empty() ? ", such as 5 or n5" : "");
  return mapping;
}

}  // namespace platforms
