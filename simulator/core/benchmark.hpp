#pragma once

#include <optional>

#include "simulator/collectives/table.hpp"
#include "simulator/core/backend.hpp"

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
};

/// Null for the ring.
const collectives::Method* method_in(const Benchmark& benchmark, const platforms::Machine& machine, int ranks,
                                     const collectives::Choices& choices);

/// Uses the job's processors and options, and ignores its program.
BenchmarkTime time_benchmark(const Benchmark& benchmark, const collectives::Choices& choices,
                             const platforms::Machine& machine, const Job& job, Backend backend);

}  // namespace simulator
