#pragma once

#include "experiments/settings/point.hpp"

namespace experiments {

/// The host memory that running the point takes at its peak, without recording.
double estimated_bytes(const Point& point);

}  // namespace experiments
