#pragma once

#include <deque>
#include <memory>

#include "experiments/running/result.hpp"
#include "simulator/mpi/programs/hosted_program.hpp"

namespace experiments {

/// The phase of the time that a region's path spends behind ranks that have not yet reached the region, or have left
/// it.
constexpr std::string_view waiting_phase = "waiting for ranks outside the region";

/// The part of a program's run that is reported.
struct Measured {
  /// As if the region were the whole run. Its frames are its phases.
  simulator::Outcome outcome;
  /// What the region is, or empty for the whole run.
  std::string region;
  /// The program's own, on all ranks. Those of reductions are left out.
  double flops = 0, flops_of_rank_0 = 0;
  /// The parts that the program times or names, each with the longest time that a rank spends in it.
  std::vector<std::pair<std::string, double>> stretches;
  PathParts path_by_phase, path_by_call;
  /// False if the run was too long to tell in which of several stretches its path was.
  bool knows_phases = true;
  /// Holds the texts of the frames.
  std::shared_ptr<std::deque<std::string>> names = std::make_shared<std::deque<std::string>>();
};

/// Takes the log's outcome. `region` is the setting's value, or empty for the marked region if there is one.
/// A region that the run does not have is a RunFailure.
Measured measure_region(simulator::ProgramLog& log, std::vector<simulator::Site> sites, std::string_view region);

/// Where the critical path's time goes, by the program's own calls and lines. The largest shares come first.
/// Only a run that `is_traced` can tell which of several ranks holds up the others, and how long they wait.
std::vector<std::string> path_sentences(const Measured& measured, const simulator::ProgramLog& log,
                                        const platforms::Costs& costs, bool is_traced);

/// The places of the uncounted work, the busiest first, if some rank does too much of it for `time` to be trusted.
std::vector<std::string> places_of_much_work(const std::vector<simulator::UncountedWork>& work, double time,
                                             double t_flop);

}  // namespace experiments
