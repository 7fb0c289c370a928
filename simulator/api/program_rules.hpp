#pragma once

#include <array>
#include <string_view>

// The choices that a user makes for an MPI program.
namespace simulator {

enum class Compute { declared, timed, free, counted };
constexpr std::array<std::string_view, 4> compute_names{"declared", "timed", "free", "counted"};

enum class Checks { on, warn, off };
constexpr std::array<std::string_view, 3> checks_names{"on", "warn", "off"};

struct CollectiveMethods {
  enum class Broadcast { tree, flat, ring, scatter };
  enum class AllReduce { tree, doubling, ring };
  enum class AllGather { doubling, ring, bruck };
  static constexpr std::array<std::string_view, 4> broadcast_names{"tree", "flat", "ring", "scatter"};
  static constexpr std::array<std::string_view, 3> all_reduce_names{"tree", "doubling", "ring"};
  static constexpr std::array<std::string_view, 3> all_gather_names{"doubling", "ring", "bruck"};

  Broadcast broadcast{};
  /// Of the ring broadcast.
  int packets = 1;
  AllReduce all_reduce{};
  AllGather all_gather{};
};

}  // namespace simulator
