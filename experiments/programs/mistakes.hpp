#pragma once

#include "experiments/running/result.hpp"
#include "simulator/mpi/programs/hosted_program.hpp"

// What the checks found, in words.
namespace experiments {

/// In the order found. Also marks them in the log's trace.
std::vector<Mistake> mistakes_in(simulator::ProgramLog& log, const std::vector<simulator::Site>& sites);

/// Adds them to the result. They fail it, ahead of any reason that it has, or are notices if `checks` says so.
void add_mistakes(Result& result, const std::vector<Mistake>& mistakes, simulator::Checks checks);

/// Such as `MPI_Recv at line 9`, for each line that could have taken another message.
std::vector<std::string> races_in(const simulator::ProgramLog& log, const std::vector<simulator::Site>& sites);

/// Such as `rank 3` or `ranks 0, 2-5`.
std::string name_ranks(const std::vector<int>& ranks);

struct Failure {
  /// What ended the run, and where each rank was.
  std::string reason;
  /// Set for a deadlock, and for a call that MPI refuses.
  std::optional<Mistake> mistake;
  /// For the ranks that ended the run or returned an error.
  std::vector<simulator::MistakeMark> marks;
};

/// Nothing if every rank has ended well.
std::optional<Failure> failure_of(const simulator::ProgramLog& log, const std::vector<simulator::Site>& sites,
                                  const simulator::HostedProgram& program, const platforms::Costs& costs);

}  // namespace experiments
