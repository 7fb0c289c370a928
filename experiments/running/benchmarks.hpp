#pragma once

#include <vector>

#include "experiments/running/point.hpp"
#include "simulator/api/benchmark.hpp"

namespace experiments {

struct BenchmarkPoint {
  MachineSetup machine;
  simulator::Benchmark benchmark;
  simulator::collectives::Choices choices;
};

/// In order, on all cores.
std::vector<simulator::BenchmarkTime> time_benchmarks(const std::vector<BenchmarkPoint>& points);

}  // namespace experiments
