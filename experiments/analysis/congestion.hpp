#pragma once

#include "experiments/running/record.hpp"

namespace experiments {

/// The messages of a recorded run that lost time to shared links, in a form that can leave its process.
Record delays_in(const simulator::Trace& trace, const algorithms::Plan& plan);

/// Where the critical path lost that time: `phases` (name → time), and `links` as in an explanation.
/// A message's loss is put down to the links on its way that the most other messages crossed meanwhile.
Record congestion_of(const Record& delays, const MachineSetup& setup);

}  // namespace experiments
