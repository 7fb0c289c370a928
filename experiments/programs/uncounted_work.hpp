#pragma once

#include "simulator/mpi/programs/hosted_program.hpp"

namespace experiments {

/// The places of the uncounted work, the busiest first, if some rank does too much of it for `time` to be trusted.
std::vector<std::string> places_of_much_work(const std::vector<simulator::UncountedWork>& work, double time,
                                             double t_flop);

}  // namespace experiments
