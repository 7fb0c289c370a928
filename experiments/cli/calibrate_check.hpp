#pragma once

#include "experiments/cli/command.hpp"

namespace experiments {

/// What `calibrate` writes, and checks, unless told otherwise.
constexpr const char* usual_machine_file = "calibrated.xml";

/// `calibrate --check`.
int check_a_machine(const Arguments& arguments, Given settings);

}  // namespace experiments
