#include "simulator/mpi/recording/format.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <stdexcept>

namespace simulator::recording {
namespace {

constexpr std::string_view first_words = "meshmul recording ";

// Editors and version control add a byte-order mark, carriage returns and blank lines, which change nothing.
std::string_view without_mark(std::string_view text) { return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0); }

std::string_view take_line(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of("\r\n"), text.size()));
  const std::string_view line = text.substr(
      0, std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; }) - text.begin());
  text.remove_prefix(line.size());
  return line.substr(0, line.find_last_not_of(" \t") + 1);
}

std::string_view take_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find(' '));
  line.remove_prefix(std::min(word.size() + 1, line.size()));
  return word;
}

[[noreturn]] void refuse_damaged(const std::string& what) {
  throw std::invalid_argument("is damaged: " + what + "; record the program again");
}

template <class Number>
Number take_number(std::string_view& line) {
  const std::string_view word = take_word(line);
  Number number{};
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error != std::errc() || end != word.end() || !std::isfinite(number)) refuse_damaged("a number cannot be read");
  return number;
}

std::string_view take_field(std::string_view& text, std::string_view name) {
  std::string_view line = take_line(text);
  if (take_word(line) != name) refuse_damaged("its line '" + std::string(name) + "' is missing");
  return line;
}

Header take_version_and_ranks(std::string_view& text) {
  if (!is_recording(text)) throw std::invalid_argument("is not a recording");
  text = without_mark(text).substr(first_words.size());
  std::string_view line = take_line(text);
  const int version = take_number<int>(line);
  if (version < 1 || version > Header().version)
    throw std::invalid_argument("has version " + std::to_string(version) + ", and this meshmul reads up to version " +
                                std::to_string(Header().version));
  line = take_field(text, "ranks");
  const int ranks = take_number<int>(line);
  if (ranks < 1 || ranks > most_ranks)
    throw std::invalid_argument("has " + std::to_string(ranks) + " ranks, and the limits are 1 and " +
                                std::to_string(most_ranks));
  return {.ranks = ranks, .version = version};
}

/// FNV-1a, of the lines before the last.
std::uint64_t sum_of(std::string_view text) {
  std::uint64_t sum = 0xcbf29ce484222325;
  const auto add = [&](unsigned char byte) { sum = (sum ^ byte) * 0x100000001b3; };
  for (std::string_view line = take_line(text); !text.empty() && !line.starts_with("end "); line = take_line(text)) {
    if (line.empty()) continue;
    std::ranges::for_each(line, add);
    add('\n');
  }
  return sum;
}

}  // namespace

bool is_recording(std::string_view start_of_file) { return without_mark(start_of_file).starts_with(first_words); }

std::string write_recording(const Header& header, const std::vector<std::string>& ranks) {
  std::string text = std::string(first_words) + std::to_string(header.version) + "\nranks " +
                     std::to_string(header.ranks) + "\ncounts " + (header.counts_arithmetic ? "arithmetic" : "blas") +
                     "\ncommand " + header.command + "\n";
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) text += "rank " + std::to_string(rank) + "\n" + ranks[rank];
  return text + "end " + std::to_string(sum_of(text)) + "\n";
}

int ranks_in(std::string_view start_of_file) { return take_version_and_ranks(start_of_file).ranks; }

Recording split_recording(std::string_view text) {
  Recording recording;
  Header& header = recording.header;
  header = take_version_and_ranks(text);
  header.counts_arithmetic = take_field(text, "counts") == "arithmetic";
  header.command = take_field(text, "command");
  for (int rank = 0; rank < header.ranks; ++rank) {
    if (std::string_view line = take_field(text, "rank"); take_number<int>(line) != rank)
      refuse_damaged("its ranks are out of order");
    const std::size_t end = text.find(rank + 1 < header.ranks ? "\nrank " : "\nend ");
    if (end == std::string_view::npos) refuse_damaged("it ends early");
    recording.ranks.push_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  return recording;
}

void check_sum(std::string_view text) {
  std::string_view rest = text.substr(std::min(text.find("\nend "), text.size()));
  std::string_view line = take_field(rest, "end");
  if (take_number<std::uint64_t>(line) != sum_of(without_mark(text))) refuse_damaged("its checksum is wrong");
  if (rest.find_first_not_of(" \t\r\n") != std::string_view::npos) refuse_damaged("something follows its end");
}

RankLines read_rank(std::string_view text, const std::function<void(const RecordedCall&, const RankLines&)>& visit) {
  RankLines lines;
  RecordedCall call;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    call.name = take_word(line);
    if (call.name == "site") {
      const int number = take_number<int>(line);
      lines.sites.push_back({std::string(line), number});
    } else if (call.name == "name") {
      lines.names.emplace_back(line);
    } else if (call.name == "untimed") {
      lines.untimed.emplace(line);
    } else if (call.name == "chance") {
      lines.took_chances = true;
    } else if (call.name == "python") {
      lines.counted_python = true;
    } else if (!call.name.empty()) {
      call.site = take_number<std::size_t>(line);
      call.counted_flops = take_number<double>(line);
      call.host_nanoseconds = take_number<double>(line);
      if (call.site > lines.sites.size()) refuse_damaged("a call has a site that is not listed");
      if (call.counted_flops < 0 || call.counted_flops > 1e18 || call.host_nanoseconds < 0)
        refuse_damaged("a call's work is impossible");
      for (call.numbers.clear(); !line.empty();) call.numbers.push_back(take_number<double>(line));
      visit(call, lines);
    }
  }
  return lines;
}

}  // namespace simulator::recording
