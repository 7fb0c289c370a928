#pragma once

#include <array>
#include <string_view>

#include "platforms/base/limits.hpp"

namespace experiments {

/// What an engine can do. Nothing asks for its name.
struct Engine {
  std::string_view name;
  /// Whether it measures this computer or a cluster, and so simulates nothing and records no events.
  bool is_real = false;
  /// Whether its ranks have memories of their own, so that blocks are copied into messages.
  bool copies_blocks = false;
  std::int64_t most_ranks = platforms::limits::processors;
  /// Of the host's memory, from the peaks that `tests/benchmarks/run --only memory` measures.
  double bytes_of_a_rank = 0;
};

inline constexpr Engine s4u_engine{.name = "s4u", .bytes_of_a_rank = 11e3};
/// Each SMPI rank takes two of a process's 65,530 mappings.
inline constexpr Engine smpi_engine{
    .name = "smpi", .copies_blocks = true, .most_ranks = 16'384, .bytes_of_a_rank = 24e3};
inline constexpr Engine mpi_engine{
    .name = "mpi", .is_real = true, .copies_blocks = true, .most_ranks = 4096, .bytes_of_a_rank = 8e6};

inline constexpr std::array all_engines{&s4u_engine, &smpi_engine, &mpi_engine};
inline constexpr std::array engine_names{s4u_engine.name, smpi_engine.name, mpi_engine.name};

}  // namespace experiments
