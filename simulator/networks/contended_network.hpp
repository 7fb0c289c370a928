#pragma once

#include "simulator/core/backend.hpp"

namespace simulator {

/// A network whose links are shared max-min fairly among the transfers that cross them.
std::unique_ptr<Network> contended_network(const platforms::Machine& machine, int ranks);

}  // namespace simulator
