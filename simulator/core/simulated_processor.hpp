#pragma once

#include "simulator/core/backend.hpp"

namespace simulator {

/// Runs the job's program on simulated processors. A deadlock is a RunFailure that says who waits for whom.
Outcome simulate(const platforms::Machine& machine, const Job& job, Backend backend);

}  // namespace simulator
