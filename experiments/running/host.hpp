#pragma once

#include "experiments/settings/point.hpp"

namespace experiments {

/// The memory that this process can still get: the least of what is free, its control group's and its own limit.
double available_bytes();

/// An InputError, with the estimate and the way out, when the point needs more than `available`.
void check_fits_in_memory(const Point& point, double available);

}  // namespace experiments
