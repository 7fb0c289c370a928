#pragma once

#include "experiments/running/workload.hpp"
#include "experiments/system/json.hpp"

namespace experiments {

/// What the critical path spent in one phase beyond the four costs.
struct PhaseLoss {
  std::string phase;
  double contention = 0, other = 0;
};

/// A link on which the critical path lost time.
struct LinkLoss {
  std::string name, phase;
  /// How many messages shared it at once.
  std::ptrdiff_t messages = 0;
  double time = 0;
};

/// A part of `path.other`.
struct DeviationLoss {
  platforms::Deviation cause{};
  double time = 0;
  /// Such as `on node 27`, where the path lost most of it. It may be empty.
  std::string place;
};

/// Where a run's own critical path lost time, by its recorded events.
struct PathAccount {
  std::vector<PhaseLoss> phases;
  /// The worst first. A message's loss is put down to the links on its way that the most others crossed meanwhile.
  std::vector<LinkLoss> links;
  std::vector<DeviationLoss> deviations;
  /// Words that store-and-forward switching sent again.
  double resent_words = 0;
  /// What the workload's own events say, such as the calls of a user's program.
  std::vector<std::string> sentences;
};

/// Every link on which the critical path lost time, the worst first.
std::vector<LinkLoss> links_that_delayed(const simulator::Trace& trace, const platforms::Machine& machine);

/// The ends of the events by which the critical path lost most to that cause.
std::optional<std::pair<platforms::Rank, platforms::Rank>> worst_ranks(const simulator::Trace& trace,
                                                                       platforms::Deviation cause);

/// The run must have recorded its delays, or more.
PathAccount account_of(const MachineSetup& machine, const Run& run);

/// As bytes or JSON, to be sent from a child process.
Json account_as_json(const PathAccount& account);
PathAccount account_from(const Json& json);

}  // namespace experiments
