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

/// Where a formula gave the time of every run.
struct FormulaRange {
  /// The least and the largest. A program need not have an n.
  std::optional<std::pair<double, double>> n;
  std::pair<double, double> p;
  /// What all those runs have in common, such as `n is a multiple of sqrt(p)`.
  std::vector<std::string> conditions;
  /// Each cost by its name. Empty where the formula holds at any.
  std::vector<std::pair<std::string, Value>> costs;
};

/// A workload's cost, found from its runs alone.
struct FoundFormula {
  CostFormula formula;
  /// Whether it gives the time of every run: those given, those far from them, and those at extreme costs.
  bool exact = false;
  /// Otherwise, where it fails, or the likely reason.
  std::string reason;
  /// How far an exact formula was checked. One that is not exact has a range if it holds among the given runs.
  std::optional<FormulaRange> range;
  /// Set for an exact formula in both n and p, as `CostFormula` gives it.
  std::optional<std::string> isoefficiency;
  /// The largest relative error in time.
  double error = 0;
  std::vector<CountedRun> fitted_on, checked_on;
  /// The counts less those of the `exact` formula of the algorithm beside the workload, where both are sums.
  std::optional<CostFormula> difference;
  std::vector<std::string> notices;
};

/// The arguments are those of `PathCounter`.
FoundFormula find_formula(const Given& given, const std::vector<Value>& processors, const std::vector<Value>& orders,
                          std::optional<double> timeout);

}  // namespace experiments
