#pragma once

#include <functional>
#include <string>

#include "experiments/running/run.hpp"

namespace experiments {

/// Its messages and block products. Its messages are known only once it has a `result`.
double events_at_least(const Point& point, const Result& result);

/// The most that can be kept of the finished run within the limits and this host's memory.
simulator::TraceLevel affordable_trace_level(const Point& point, const Result& result);

/// Such as `shift A, step 3`.
std::string frame_name(const simulator::Phase& frame);
/// Such as `MPI_Send at fox.c:41`.
std::string site_name(const simulator::Site& site);

}  // namespace experiments
