#pragma once

#include "simulator/api/benchmark.hpp"
#include "simulator/core/backend.hpp"

namespace simulator {

/// Uses the job's processors and options, and ignores its program.
BenchmarkTime time_benchmark(const Benchmark& benchmark, const collectives::Choices& choices,
                             const platforms::Machine& machine, const Job& job, Backend backend);

}  // namespace simulator
