#pragma once

#include <optional>
#include <string>

#include "simulator/collectives/table.hpp"

// What OSU's and Intel's benchmarks time. The messages are those of an MPI program, but they carry no data.
namespace simulator {

struct Benchmark {
  /// Nothing for a shift round the ring of all ranks, which is repeated without a barrier.
  std::optional<collectives::Kind> collective;
  /// What the call's count stands for.
  double bytes = 0;
};

/// Seconds for one call.
struct BenchmarkTime {
  double slowest = 0, mean = 0;
  /// The name of the method that served. It is empty for the ring.
  std::string method;
};

}  // namespace simulator
