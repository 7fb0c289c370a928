#include "experiments/running/memory.hpp"

#include "algorithms/algorithm.hpp"

namespace experiments {

double estimated_bytes(const Point& point) {
  double bytes = 40e6 + 20e3 * point.machine.ranks();
  if (!point.plan || !point.arithmetic) return bytes;
  const algorithms::Plan& plan = *point.plan;
  const double blocks = 1.0 * plan.block_rows * plan.block_cols;
  bytes += 8 * blocks * (plan.largest_block('A') + plan.largest_block('B') + plan.largest_block('C'));
  return bytes + 150 * plan.processors() * plan.algorithm->steps(plan);
}

}  // namespace experiments
