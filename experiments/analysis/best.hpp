#pragma once

#include "experiments/running/results.hpp"
#include "experiments/workloads/multiplication.hpp"

namespace experiments {

struct BestQuestion {
  /// The problem, the machine, and the variants that are fixed. Each is searched, as for `-a fox,cannon`.
  std::vector<Given> alternatives;
  /// For each processor.
  std::optional<double> memory_bytes;
  std::size_t places = 5;
  /// Multiplies the limit on the work of simulating.
  double effort = 1;
  std::vector<UserFormula> rivals;
};

struct RankedRun {
  /// Its `given` settings make the command that runs it.
  Point point;
  Result result;
  /// What the search chose.
  Given chosen;

  std::string_view algorithm() const { return plan_of(point).algorithm->name; }
  double time() const { return *result.time; }
  double memory_bytes() const { return *result.memory_words * point.machine.costs.word_bytes; }
};

/// The candidates by outcome. `tried` is the sum of the others.
struct SearchCounts {
  std::size_t tried = 0, simulated = 0, pruned_as_slow = 0, pruned_by_memory = 0, impossible = 0, over_budget = 0;
};

struct Best {
  /// The problem and the machine, with some algorithm.
  Point problem;
  /// The fastest runs that fit in memory, in order. Runs with equal time, traffic and memory count once.
  std::vector<RankedRun> ranking;
  /// The fastest simulated run of another algorithm than the winner's, and the fastest that does not fit.
  std::optional<RankedRun> other_algorithm, too_large;
  SearchCounts counts;
  /// The lowest bound of the candidates that are over the budget.
  std::optional<double> least_unsimulated;
  std::vector<FormulaTime> rivals;

  /// The name of the fastest algorithm or rival. Empty if there is none.
  std::string winner() const;
};

/// `progress` is given the share of the search that is done.
Best find_best(const BestQuestion& question, const std::function<void(double)>& progress);

/// Whether another algorithm is as fast as the first of the ranking.
bool is_a_tie(const Best& best);
/// Why the first of the ranking wins, in a sentence.
std::string why_it_wins(const Best& best);
/// Such as `summa, grid 8x12, panel 4, overlap`.
std::string choice_in_words(const RankedRun& placed);

}  // namespace experiments
