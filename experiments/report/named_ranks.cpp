#include <algorithm>
#include <charconv>
#include <memory>

#include "experiments/analysis/path_account.hpp"
#include "experiments/report/drawings.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

/// From words such as `rank 3`, `ranks 0, 2-5` and `MPI_Recv from 1`. A long range gives only its ends.
void add_ranks_in(std::string text, std::vector<platforms::Rank>& ranks) {
  constexpr int longest_whole_range = 4;
  std::ranges::replace(text, '\n', ' ');
  text = platforms::lower(text);
  bool may_be_rank = false;
  for (const std::string_view word : platforms::split(text, ' ')) {
    const char *const begin = std::to_address(word.begin()), *const end = std::to_address(word.end());
    int first = 0, last = 0;
    const auto [rest, error] = std::from_chars(begin, end, first);
    if (!may_be_rank || error != std::errc()) {
      may_be_rank = word == "rank" || word == "ranks" || word == "from" || word == "to";
      continue;
    }
    if (rest == end || *rest != '-' || std::from_chars(rest + 1, end, last).ec != std::errc()) last = first;
    ranks.insert(ranks.end(), {first, last});
    if (first >= 0 && last > first && last - first < longest_whole_range)
      while (++first < last) ranks.push_back(first);
    may_be_rank = word.ends_with(',');
  }
}

}  // namespace

std::vector<platforms::Rank> named_ranks(const Run& run, int processors) {
  constexpr std::size_t most_named = 32;
  std::vector<platforms::Rank> all, ranks;
  add_ranks_in(run.result.reason, all);
  for (const auto* texts : {&run.result.notices, &run.sentences})
    for (const std::string& text : *texts) add_ranks_in(text, all);
  for (std::size_t cause = 0; cause < platforms::deviation_names.size(); ++cause)
    if (const auto ends = worst_ranks(run.outcome.trace, static_cast<platforms::Deviation>(cause)))
      all.insert(all.end(), {ends->first, ends->second});
  for (const platforms::Rank rank : all)
    if (rank >= 0 && rank < processors && ranks.size() < most_named && std::ranges::count(ranks, rank) == 0)
      ranks.push_back(rank);
  return ranks;
}

}  // namespace experiments
