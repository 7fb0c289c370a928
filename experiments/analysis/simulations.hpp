#pragma once

#include <functional>
#include <vector>

#include "experiments/running/record.hpp"

namespace experiments {

/// The same run without matrices, which takes the same simulated time.
Point without_arithmetic(Point point);

/// The records of the points without arithmetic, in order, simulated on all cores.
std::vector<Record> simulate_all(const std::vector<Point>& points);

/// Loads the point's SimGrid platform or builds its own machine, in a child process, and calls `work` there.
Record with_machine(const MachineSetup& setup, const std::function<Record(const platforms::Machine&)>& work);

}  // namespace experiments
