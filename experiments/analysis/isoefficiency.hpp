#pragma once

#include <vector>

#include "experiments/analysis/free_order.hpp"
#include "experiments/running/record.hpp"

namespace experiments {

/// For one algorithm on several numbers of processors. Each of `points` has the least n that reaches `efficiency`,
/// `analytical` and `simulated`, or null. `exponent` has for both the x of the best fit n³ ∝ p^x.
Record find_isoefficiency(const std::vector<FreeOrder>& machines, double efficiency);

}  // namespace experiments
