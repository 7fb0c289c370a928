#pragma once

#include "platforms/model/regular_machine.hpp"
#include "simulator/core/simulated_processor.hpp"
#include "simulator/simgrid/actors.hpp"
#include "simulator/simgrid/platform_machine.hpp"

namespace simulator {

/// Programs must keep deep calls, such as BLAS, off this stack.
#ifdef MESHMUL_SANITIZE
constexpr int actor_stack_bytes = 128 * 1024;
#else
constexpr int actor_stack_bytes = 14 * 1024;
#endif

/// These actors, and the network that the job asks for.
Backend simgrid_backend(const platforms::Machine& machine, const Job& job, std::unique_ptr<SimGridActors> actors);

/// Runs the job as SimGrid actors. SimGrid runs only once, so a process can simulate only once.
/// A deadlock is a RunFailure that says who waits for whom.
Outcome simulate(const platforms::Machine& machine, const Job& job);

}  // namespace simulator
