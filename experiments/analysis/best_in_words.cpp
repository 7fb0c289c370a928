#include <fmt/core.h>

#include "experiments/analysis/best.hpp"
#include "experiments/analysis/coefficients.hpp"
#include "experiments/system/terminal.hpp"

namespace experiments {
namespace {

using platforms::format_count;
using platforms::format_seconds;

/// Time that the winner saves, and how, as a clause.
struct Saving {
  double time;
  std::string clause;
};

Saving fewer_on_the_path(const CostKind& kind, const RankedRun& winner, const RankedRun& loser) {
  const double own = *winner.result.path.*kind.counted, theirs = *loser.result.path.*kind.counted;
  Saving saving{theirs * loser.point.machine.costs.*kind.cost - own * winner.point.machine.costs.*kind.cost,
                fmt::format("its critical path has {} rather than {}", count_of(std::round(own), kind.in_words),
                            format_count(std::round(theirs)))};
  const int used = winner.point.machine.ranks(), used_by_loser = loser.point.machine.ranks();
  if (kind.cost != &platforms::Costs::t_flop) {
    if (plan_of(winner.point).variant.overlap)
      saving.clause += ", not counting those that overlap hides behind products";
  } else if (used > used_by_loser) {
    saving.clause = fmt::format("it shares the arithmetic among {} processors rather than {}", format_count(used),
                                format_count(used_by_loser));
  } else {
    saving.clause = saving.clause + ", as its blocks share out the arithmetic better";
  }
  return saving;
}

Saving largest_saving(const RankedRun& winner, const RankedRun& loser) {
  const simulator::PathTerms &own = *winner.result.path, &theirs = *loser.result.path;
  std::vector<Saving> savings{
      {theirs.contention - own.contention,
       fmt::format("it loses {} on shared links rather than {}", format_seconds(own.contention, 3),
                   format_seconds(theirs.contention, 3))},
      {theirs.other - own.other, "it fares better where the machine departs from its four costs"}};
  for (const CostKind& kind : cost_kinds) savings.push_back(fewer_on_the_path(kind, winner, loser));
  return std::ranges::max(savings, {}, &Saving::time);
}

}  // namespace

std::string choice_in_words(const RankedRun& placed) {
  std::string words(placed.algorithm());
  for (const platforms::Setting& setting : all_settings()) {
    const auto found = placed.chosen.find(setting.name);
    if (found == placed.chosen.end()) continue;
    words += fmt::format(", {}", setting.name);
    if (setting.kind != platforms::Kind::yes_no) words += " " + value_text(found->second);
  }
  return words;
}

bool is_a_tie(const Best& best) {
  return best.other_algorithm && best.other_algorithm->time() <= best.ranking[0].time() * (1 + rounding_share);
}

std::string why_it_wins(const Best& best) {
  const RankedRun& winner = best.ranking.front();
  const std::string_view name = winner.algorithm();
  if (!best.other_algorithm && best.ranking.size() == 1)
    return fmt::format("{} wins because no different run that fits could be faster.", name);
  const RankedRun& loser = best.other_algorithm ? *best.other_algorithm : best.ranking[1];
  const double lead = 1 - winner.time() / loser.time();
  if (!(lead > rounding_share)) return fmt::format("{} only ties with {}.", name, choice_in_words(loser));
  return fmt::format("{} takes {}% less time than {} ({}), mainly because {}.", name, format_ratio(100 * lead, 1),
                     best.other_algorithm ? "the fastest run simulated of another algorithm" : "the next variant",
                     choice_in_words(loser) + ": " + format_seconds(loser.time()),
                     largest_saving(winner, loser).clause);
}

}  // namespace experiments
