#pragma once

#include <array>
#include <string_view>

// The choices that a user makes for an MPI program.
namespace simulator {

enum class Compute { declared, timed, free, counted };
constexpr std::array<std::string_view, 4> compute_names{"declared", "timed", "free", "counted"};

enum class Checks { on, warn, off };
constexpr std::array<std::string_view, 3> checks_names{"on", "warn", "off"};

}  // namespace simulator
