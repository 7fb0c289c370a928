#pragma once

#include "experiments/analysis/path_counts.hpp"

namespace experiments {

/// The runs that try to refute a formula: far from those that it came from, and at extreme costs.
struct FurtherRuns {
  /// The runs at the user's own costs.
  std::vector<CountedRun> runs;
  /// Whether the formula gave one beyond the given values of each variable that has several.
  bool confirm = true;
  /// Where it does not hold, or could not be tried at other costs. Empty if nothing refutes it.
  std::string fault;
  /// What kept the runs from going further.
  std::vector<std::string> notices;
};

/// `formula` gives every run of `given`.
FurtherRuns check_further(const CostFormula& formula, const std::vector<CountedRun>& given, const PathCounter& counter);

/// The time that the formula gives for a run, at that run's costs.
double time_of(const CostFormula& formula, const CountedRun& run);
bool gives_time_of(const CostFormula& formula, const CountedRun& run);

/// How the runs' n and p follow each other, in words.
std::vector<std::string> conditions_of(const std::vector<CountedRun>& runs, const Side& side);

}  // namespace experiments
