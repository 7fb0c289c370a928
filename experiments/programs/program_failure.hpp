#pragma once

#include "experiments/running/mistake.hpp"
#include "simulator/mpi/programs/hosted_program.hpp"

namespace experiments {

struct Failure {
  /// What ended the run, and where each rank was.
  std::string reason;
  /// Set for a deadlock, and for a call that MPI refuses.
  std::optional<Mistake> mistake;
};

/// Nothing if every rank has ended well.
std::optional<Failure> failure_of(const simulator::ProgramLog& log, const std::vector<simulator::Site>& sites,
                                  const simulator::HostedProgram& program, const platforms::Costs& costs);

}  // namespace experiments
