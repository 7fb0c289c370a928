#pragma once

#include <cmath>

#include "experiments/analysis/scalable_problem.hpp"

namespace experiments {

/// One side of a race: an algorithm, or a user's formula, which stands for its own simulation too.
class Rival {
 public:
  explicit Rival(ScalableProblem algorithm) : algorithm_(std::move(algorithm)), point_(algorithm_->reference()) {}
  /// The formula is evaluated on that point's machine.
  Rival(UserFormula formula, Point point) : formula_(std::move(formula)), point_(std::move(point)) {}

  std::string name() const { return algorithm_ ? algorithm_->name() : formula_.name; }
  const std::optional<ScalableProblem>& algorithm() const { return algorithm_; }
  const Point& point() const { return point_; }
  int processors_used() const { return algorithm_ ? point_.machine.ranks() : point_.p; }

  std::int64_t step() const { return algorithm_ ? algorithm_->step() : 1; }
  double least() const { return algorithm_ ? algorithm_->least() : 1; }
  double largest() const { return algorithm_ ? algorithm_->largest() : HUGE_VAL; }
  double formula_time(double n) const;

 private:
  std::optional<ScalableProblem> algorithm_;
  UserFormula formula_;
  Point point_;
};

struct LeadChanges {
  /// 0 or 1 for the rival that is faster at first. Absent if neither ever is.
  std::optional<int> first_leader;
  /// The orders at which the lead changes.
  std::vector<double> crossings;
};

struct Crossover {
  LeadChanges by_formula, by_simulation;
  /// The range of n that was searched. Multiples of `step` were simulated.
  double from = 0, to = 0, step = 1;
};

Crossover find_crossover(const Rival& first, const Rival& second);

}  // namespace experiments
