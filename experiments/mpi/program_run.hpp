#pragma once

#include "experiments/running/record.hpp"

namespace experiments {

/// What becomes of a user's program's standard input, output and error.
enum class ProgramStreams { passed_through, discarded };

/// Runs the point's program under SMPI. A deadlock, abort or crash gives a record with status `failed`.
/// Beside the usual fields it has `collectives`: how each that the program used was made.
Record run_user_program(const Point& point, ProgramStreams streams);

}  // namespace experiments
