#pragma once

#include "simulator/simgrid/actors.hpp"

namespace simulator {

/// A network whose messages are SimGrid's own communications. They run on the machine's platform if it is a
/// `PlatformMachine`, and otherwise on one that is built to match. The machine must be cut-through, and have no pipes.
std::unique_ptr<Network> simgrid_network(const platforms::Machine& machine, SimGridActors& actors);

}  // namespace simulator
