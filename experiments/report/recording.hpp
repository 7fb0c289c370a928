#pragma once

#include <functional>
#include <string>

#include "experiments/running/run.hpp"

namespace experiments {

/// Its messages and block products. `record` is its own, or null before it has run and its messages are known.
double events_at_least(const Point& point, const Record& record);

/// The most that can be kept of the finished run within the limits and this host's memory.
simulator::Recording affordable_recording(const Point& point, const Record& record);

/// Simulates the point again in a child process, and gives what `work` makes of that run. Only small matrices are
/// multiplied, which changes no event.
Record with_recorded_run(const Point& point, simulator::Recording recording,
                         const std::function<Record(const Run&)>& work);

/// Such as `shift A, step 3`.
std::string frame_name(const simulator::Phase& frame);

}  // namespace experiments
