#include "experiments/analysis/isoefficiency.hpp"

#include <cmath>
#include <map>

#include "experiments/analysis/coefficients.hpp"
#include "experiments/formulas/least_squares.hpp"
#include "experiments/running/run.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

std::optional<double> efficient_order_by_formula(const ScalableProblem& problem, double target) {
  const Point& point = problem.reference();
  const auto reaches = [&](double n) {
    return 2 * n * n * n * point.machine.costs.t_flop >= target * point.p * problem.formula_time(n);
  };
  if (reaches(problem.least())) return problem.least();
  if (!reaches(problem.largest())) return std::nullopt;
  return point_where(problem.least(), problem.largest(), reaches);
}

// Strides away from the guess, twice as far each time, until the target lies between two simulations.
EfficientOrder efficient_order_by_simulation(const ScalableProblem& problem, double target, double guess) {
  const auto step = static_cast<double>(problem.step());
  const std::int64_t least = std::llround(problem.least() / step),
                     most = std::llround(std::floor(problem.largest() / step));
  std::map<std::int64_t, double> efficiency;
  const auto reaches = [&](std::int64_t steps) {
    if (steps < least) return false;
    if (!efficiency.contains(steps))
      efficiency[steps] = *simulate_all({problem.at(static_cast<double>(steps) * step)})[0].efficiency;
    return efficiency[steps] >= target * (1 - rounding_share);
  };

  std::int64_t high = std::clamp<std::int64_t>(std::llround(std::ceil(guess / step)), least, most), low = high;
  for (std::int64_t stride = 1; reaches(low); stride *= 2) high = std::exchange(low, std::max(low - stride, least - 1));
  for (std::int64_t stride = 1; !reaches(high); stride *= 2) {
    if (high == most) return {.efficiency = efficiency[most]};
    low = std::exchange(high, std::min(high + stride, most));
  }
  const std::int64_t steps = first_that(low, high, reaches);
  return {.simulated = static_cast<double>(steps) * step, .efficiency = efficiency[steps]};
}

// The slope of log n³ over log p. One processor is efficient at any order, and says nothing about growth.
std::optional<double> growth_exponent(const std::vector<ScalableProblem>& machines,
                                      const std::vector<EfficientOrder>& orders,
                                      std::optional<double> EfficientOrder::*order) {
  Vector log_p, log_work;
  for (std::size_t at = 0; at < orders.size(); ++at) {
    const Point& point = machines[at].reference();
    if (!(orders[at].*order) || point.machine.ranks() == 1) continue;
    log_p.push_back(std::log(point.p));
    log_work.push_back(3 * std::log(*(orders[at].*order)));
  }
  if (log_p.size() < 2) return std::nullopt;
  const auto line = least_squares({log_p, Vector(log_p.size(), 1)}, log_work).weights;
  return line ? std::optional<double>(line->front()) : std::nullopt;
}

}  // namespace

Isoefficiency find_isoefficiency(const std::vector<ScalableProblem>& machines, double efficiency) {
  std::vector<EfficientOrder> orders;
  for (const ScalableProblem& problem : machines) {
    if (problem.reference().machine.costs.t_flop == 0)
      throw platforms::InputError("t_flop is 0, so no run has an efficiency");
    const std::optional<double> analytical = efficient_order_by_formula(problem, efficiency);
    orders.push_back(efficient_order_by_simulation(problem, efficiency, analytical.value_or(problem.largest())));
    orders.back().analytical = analytical;
  }
  return {orders, growth_exponent(machines, orders, &EfficientOrder::analytical),
          growth_exponent(machines, orders, &EfficientOrder::simulated)};
}

}  // namespace experiments
