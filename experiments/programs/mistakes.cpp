#include "experiments/programs/mistakes.hpp"

#include <fmt/ranges.h>

#include "experiments/programs/source_lines.hpp"
#include "experiments/system/terminal.hpp"

namespace experiments {
namespace {

using simulator::FoundMistake;
using simulator::no_site;
using Sites = std::vector<simulator::Site>;

// The compiler may make several calls of one line, as when it unrolls a loop.
std::vector<FoundMistake> joined_by_line(const std::vector<FoundMistake>& found, const Sites& sites) {
  std::vector<FoundMistake> joined;
  for (FoundMistake one : found) {
    const auto same = std::ranges::find_if(joined, [&](const FoundMistake& known) {
      return known.kind.name == one.kind.name && call_at_line(sites, known.site) == call_at_line(sites, one.site);
    });
    if (same == joined.end()) {
      joined.push_back(std::move(one));
      continue;
    }
    if (one.times.begin()->first < same->times.begin()->first) std::swap(one, *same);
    same->times.merge(one.times);
  }
  return joined;
}

Mistake in_words(const FoundMistake& found, const Sites& sites) {
  Mistake mistake{.kind = std::string(found.kind.name), .remedy = std::string(found.kind.remedy)};
  for (const auto& [rank, time] : found.times) mistake.ranks.push_back(rank);
  for (const int site : {found.site, found.other_site})
    if (site != no_site) mistake.calls.push_back(sites[site]);
  std::string text = printable(found.text);
  if (const auto at = text.find(FoundMistake::other_call); at != std::string::npos)
    text.replace(at, FoundMistake::other_call.size(), call_at_line(sites, found.other_site));
  const bool is_call = found.site != no_site && !sites[found.site].call.empty();
  const bool names_a_partner = mistake.ranks.size() > 1 && text.find("rank ") != std::string::npos;
  mistake.message = fmt::format("mistake on {}{}{}: {}{}", name_ranks(mistake.ranks), is_call ? ", in " : "",
                                call_at_line(sites, found.site),
                                names_a_partner ? fmt::format("on rank {}, ", mistake.ranks[0]) : "", text);
  return mistake;
}

}  // namespace

std::string name_ranks(const std::vector<int>& ranks) {
  constexpr std::size_t most_runs = 6;
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < ranks.size(); first = ++last) {
    if (runs.size() == most_runs)
      return fmt::format("ranks {} and {} more", fmt::join(runs, ", "), ranks.size() - first);
    while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1) ++last;
    runs.push_back(first == last ? std::to_string(ranks[first]) : fmt::format("{}-{}", ranks[first], ranks[last]));
  }
  return fmt::format("rank{} {}", ranks.size() > 1 ? "s" : "", fmt::join(runs, ", "));
}

std::vector<Mistake> mistakes_in(simulator::ProgramLog& log, const Sites& sites) {
  std::vector<Mistake> mistakes;
  for (const FoundMistake& found : joined_by_line(log.mistakes, sites)) {
    mistakes.push_back(in_words(found, sites));
    for (const auto& [rank, time] : found.times)
      log.outcome.trace.mistakes.push_back({rank, time, mistakes.back().message, found.site});
  }
  return mistakes;
}

void add_mistakes(Result& result, const std::vector<Mistake>& mistakes, simulator::Checks checks) {
  if (checks == simulator::Checks::off || mistakes.empty()) return;
  result.mistakes.insert(result.mistakes.begin(), mistakes.begin(), mistakes.end());
  constexpr std::size_t most_told = 10;
  std::vector<std::string> reports;
  for (const Mistake& mistake : std::span(mistakes).first(std::min(most_told, mistakes.size())))
    reports.push_back(
        fmt::format("{}.{}{}", mistake.message, checks == simulator::Checks::on ? "\n  " : " ", mistake.remedy));
  if (mistakes.size() > most_told)
    reports.push_back(fmt::format("{} more mistakes are in the record; give --json", mistakes.size() - most_told));
  if (checks == simulator::Checks::warn) {
    result.notices.insert(result.notices.end(), reports.begin(), reports.end());
    return;
  }
  if (!result.is_ok()) reports.push_back(result.reason);
  result.status = Status::failed;
  result.reason = fmt::format("{}", fmt::join(reports, "\n"));
  result.speedup = result.efficiency = result.serial_time = std::nullopt;
}

std::vector<std::string> races_in(const simulator::ProgramLog& log, const Sites& sites) {
  std::vector<std::string> lines;
  for (const int site : log.races)
    if (const std::string line = call_at_line(sites, site); std::ranges::count(lines, line) == 0) lines.push_back(line);
  return lines;
}

}  // namespace experiments
