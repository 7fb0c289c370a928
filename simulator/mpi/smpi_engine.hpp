#pragma once

#include "simulator/api/job.hpp"

namespace simulator {

/// Runs the job as the ranks of SMPI. They move the data, and the core gives the times. A process can simulate only
/// once.
Outcome simulate_smpi(const platforms::Machine& machine, const Job& job, const WireFormat& format);

}  // namespace simulator
