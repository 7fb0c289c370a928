#include "experiments/workloads/memory.hpp"

#include "algorithms/grid/footprint.hpp"

namespace experiments {

// The constants come from the peaks that `tests/benchmarks/run --only memory` measures.
double estimated_bytes(const Point& point, const algorithms::Plan& plan, bool arithmetic, bool from_files) {
  constexpr double program = 45e6, links_of_a_rank = 4e3, bytes_of_a_number = sizeof(double);
  const Engine& engine = *point.engine;
  const double ranks =
      point.machine.ranks() * (engine.bytes_of_a_rank + (point.machine.shares_links() ? links_of_a_rank : 0));
  const auto [rows, inner, cols] = plan.sizes;
  const double files = arithmetic && from_files ? bytes_of_a_number * static_cast<double>(inner * (rows + cols)) : 0;
  return program + ranks + files + host_bytes(plan, arithmetic, !engine.copies_blocks);
}

}  // namespace experiments
