#pragma once

#include <memory>

#include "simulator/core/backend.hpp"

namespace simulator {

/// SimGrid's engine runs only once, so a process can have only one set of actors. They are never torn down.
class SimGridActors : public Actors {
 public:
  /// Call it from `advance`. That is not called again until `resume`, and SimGrid runs its own models meanwhile.
  virtual void pause() = 0;
  virtual void resume() = 0;
};

/// Stacks of more than 128 KiB get a guard page each, which allows about 30,000 actors.
std::unique_ptr<SimGridActors> simgrid_actors(int stack_bytes);

/// Actors that are also the ranks of SMPI's MPI_COMM_WORLD. Their MPI messages take no time on the run's clock.
std::unique_ptr<SimGridActors> smpi_actors(int stack_bytes);

}  // namespace simulator
