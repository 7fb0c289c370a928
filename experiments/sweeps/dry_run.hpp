#pragma once

#include <vector>

#include "experiments/sweeps/rows.hpp"

namespace experiments {

/// Lists the points with the memory that each would take.
void print_dry_run(const Experiment& experiment, const std::vector<Row>& rows, bool json);

}  // namespace experiments
