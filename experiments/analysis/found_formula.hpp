#pragma once

#include "experiments/analysis/further_runs.hpp"

namespace experiments {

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
