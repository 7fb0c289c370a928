#pragma once

#include <string>
#include <vector>

#include "experiments/analysis/coefficients.hpp"

namespace experiments {

/// Positions in `cost_kinds`.
using CostChoice = std::vector<std::size_t>;

/// The times of some runs, as a function of the costs that are being fitted.
class TimeModel {
 public:
  /// `name` is `simulation`, or a formula's name or text.
  TimeModel(std::string name, std::vector<Point> points, CostChoice fitted);

  const std::string& name() const { return name_; }
  const CostChoice& fitted() const { return fitted_; }

  /// Of every run. The costs that are not fitted stay each run's own.
  std::vector<Coefficients> at(const platforms::Costs& costs) const;

 private:
  std::string name_;
  std::vector<Point> points_;
  CostChoice fitted_;
  /// One for each point; none for the simulation.
  std::vector<algorithms::Formula> formulas_;
};

}  // namespace experiments
