#pragma once

#include "experiments/running/point.hpp"
#include "platforms/files/machine_settings.hpp"
#include "simulator/api/job.hpp"

namespace experiments {

using platforms::PlatformFile;

/// Each file is read once. A SimGrid platform is looked into by a child process.
const PlatformFile& platform_file_of(const Given& given);

/// A job for all the machine's ranks, under its rules, with no program yet.
inline simulator::Job job_on(const MachineSetup& setup) {
  return {.processors = setup.ranks(),
          .network = setup.network,
          .all_ports = setup.all_ports,
          .noise = setup.noise,
          .seed = setup.seed};
}

/// The costs, with a t_s, t_w and t_flop that no message between these ranks and no computation beats.
platforms::Costs least_costs_of(const MachineSetup& setup);

/// Whether the network may be faster than its links say, by any factor, as under a platform's own model.
bool may_beat_ideal_network(const MachineSetup& setup);

/// The machine with its ranks placed. A SimGrid platform starts SimGrid, so call it in a child process.
std::shared_ptr<const platforms::Machine> load_machine(const MachineSetup& setup);

}  // namespace experiments
