#pragma once

#include "simulator/mpi/counting/plugin/data_flow.hpp"

// Makes a program say where it works without counting flops, and how much.
namespace counting {

/// Tells other files that this one's functions count their own work.
void declare_counted_functions();

/// Instruments the current function. `statements` are those that it had before any were added.
void note_uncounted_work(const std::vector<gimple*>& statements, const Findings& found);

}  // namespace counting
