
#include "simulator/simgrid/backend.hpp"
#include "simulator/networks/contended_network.hpp"

namespace simulator {

Backend simgrid_backend(const platforms::Machine& machine, const Job& job, std::unique_ptr<SimGridActors> actors) {
  using enum platforms::NetworkKind;
  auto network = job.network == ideal       ? std::make_unique<Network>()
                 : job.network == contended ? contended_network(machine, job.processors)
                                            : simgrid_network(machine, *actors);
  return {std::move(actors), std::move(network)};
}

Outcome simulate(const platforms::Machine& machine, const Job& job) {
  return simulate(machine, job, simgrid_backend(machine, job, simgrid_actors(actor_stack_bytes)));
}

}  // namespace simulator
