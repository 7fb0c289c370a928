#pragma once

#include <optional>
#include <string>

#include "experiments/running/results.hpp"
#include "experiments/workloads/multiplication.hpp"

namespace experiments {

/// An algorithm on a machine, with the order of the matrices left open.
class ScalableProblem {
 public:
  /// `given` has neither sizes nor matrices. Orders are tried up to `largest`, or else up to a million.
  ScalableProblem(Given given, std::optional<double> largest);

  std::string name() const { return std::string(plan_of(reference_).algorithm->name); }
  /// The point at an order that is large enough for the full grid.
  const Point& reference() const { return reference_; }
  /// The grid divides every order that is a multiple of this.
  std::int64_t step() const { return step_; }
  /// The range of those multiples at which it runs on the full grid.
  double least() const { return least_; }
  double largest() const { return largest_; }

  Point at(double n) const;
  /// By the formula `exact`, with blocks whose side is a real number.
  double formula_time(double n) const;

 private:
  bool has_full_grid(double n) const;

  Given given_;
  Point reference_;
  std::int64_t step_ = 1;
  double least_ = 1, largest_ = 1;
  algorithms::Formula exact_;
  Symbols symbols_;
  /// The settings that the algorithm chooses in proportion to n, like the width of a panel.
  std::vector<std::string> growing_;
};

/// The first whole number in (`low`, `high`] at which `holds`, which it does at `high` and not at `low`.
template <class Test>
std::int64_t first_that(std::int64_t low, std::int64_t high, const Test& holds) {
  while (high - low > 1) {
    const std::int64_t middle = low + (high - low) / 2;
    (holds(middle) ? high : low) = middle;
  }
  return high;
}

/// The same for real numbers, to full precision.
template <class Test>
double point_where(double low, double high, const Test& holds) {
  // NOLINTNEXTLINE(bugprone-float-loop-counter): it ends where no double lies between
  for (double middle = (low + high) / 2; low < middle && middle < high; middle = (low + high) / 2)
    (holds(middle) ? high : low) = middle;
  return high;
}

}  // namespace experiments
