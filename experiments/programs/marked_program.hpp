#pragma once

#include "experiments/programs/marking_settings.hpp"
#include "experiments/programs/program.hpp"

namespace experiments {

/// The program gets its input and its data, runs under the supervision, and fails if it does not give the answer.
std::shared_ptr<const Workload> with_marking(std::shared_ptr<const Program> program, Marking marking);

}  // namespace experiments
