#pragma once

#include <memory>

#include "platforms/model/regular_machine.hpp"
#include "simulator/core/backend.hpp"
#include "simulator/simgrid/platform_machine.hpp"

namespace simulator {

/// SimGrid's engine runs only once, so a process can have only one set of actors. They are never torn down.
class SimGridActors : public Actors {
 public:
  /// Call it from `advance`. That is not called again until `resume`, and SimGrid runs its own models meanwhile.
  virtual void pause() = 0;
  virtual void resume() = 0;
};

/// Stacks of more than `actor_stack_bytes` take memory only as far as they are used.
std::unique_ptr<SimGridActors> simgrid_actors(int stack_bytes);

/// Actors that are also the ranks of SMPI's MPI_COMM_WORLD. Their MPI messages take no time on the run's clock.
std::unique_ptr<SimGridActors> smpi_actors(int stack_bytes);

/// A network whose messages are SimGrid's own communications. They run on the machine's platform if it is a
/// `PlatformMachine`, and otherwise on one that is built to match. The machine must be cut-through, and have no pipes.
std::unique_ptr<Network> simgrid_network(const platforms::Machine& machine, SimGridActors& actors);

/// Programs must keep deep calls, such as BLAS, off this stack.
#ifdef MESHMUL_SANITIZE
constexpr int actor_stack_bytes = 128 * 1024;
#else
constexpr int actor_stack_bytes = 6 * 1024;
#endif

/// These actors, and the network that the job asks for.
Backend simgrid_backend(const platforms::Machine& machine, const Job& job, std::unique_ptr<SimGridActors> actors);

/// Runs the job as SimGrid actors. SimGrid runs only once, so a process can simulate only once.
/// A deadlock is a RunFailure that says who waits for whom.
Outcome simulate(const platforms::Machine& machine, const Job& job);

}  // namespace simulator
