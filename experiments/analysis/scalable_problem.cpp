#include "experiments/analysis/scalable_problem.hpp"

#include <cmath>
#include <numeric>

#include "experiments/analysis/coefficients.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"

namespace experiments {

ScalableProblem::ScalableProblem(Given given, std::optional<double> largest) : given_(std::move(given)) {
  given_["arithmetic"] = false;
  constexpr auto huge = platforms::limits::matrix_side;
  const algorithms::Plan plan = plan_of(at(huge));
  step_ = std::lcm(std::lcm(plan.block_rows, plan.block_cols), std::lcm(plan.a_cols, plan.b_rows));
  reference_ = at(static_cast<double>(huge - huge % step_));
  exact_ = formulas_of(reference_).front();
  symbols_ = symbols_of(reference_);

  const auto fits = [&](std::int64_t multiple) { return has_full_grid(static_cast<double>(multiple * step_)); };
  least_ = static_cast<double>(step_ * first_that(0, huge / step_, fits));
  // Panels of a fixed width grow in number with n, and with them the work of simulating.
  const Point smallest = at(least_);
  const bool steps_grow = plan.algorithm->steps(plan_of(reference_)) > 4 * plan.algorithm->steps(plan_of(smallest));
  for (const auto& [name, value] : plan_of(reference_).variant.own)
    if (std::holds_alternative<double>(value) && value != plan_of(smallest).variant.own.at(name))
      growing_.push_back(name);
  largest_ = largest.value_or(steps_grow ? std::min(64 * least_, 1e6) : 1e6);
  if (largest_ < least_)
    throw platforms::InputError("{} needs n of at least {} for its full grid; raise --max-n", name(), least_);
}

Point ScalableProblem::at(double n) const {
  Given given = given_;
  given["n"] = n;
  return resolve(given, {}, Unused::drop);
}

bool ScalableProblem::has_full_grid(double n) const {
  try {
    const Point point = at(n);
    return plan_of(point).grid == plan_of(reference_).grid && formulas_of(point).front().text == exact_.text;
  } catch (const platforms::UnsupportedSetting&) {
    return false;
  }
}

double ScalableProblem::formula_time(double n) const {
  Symbols symbols = symbols_;
  for (const std::string& name : growing_) symbols[name] *= n / symbols["n"];
  for (const char* side : {"n", "rows", "inner", "cols"}) symbols[side] = n;
  derive_symbols(symbols);
  return time_by(exact_, symbols);
}

}  // namespace experiments
