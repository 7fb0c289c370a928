#pragma once

#include "platforms/files/machine_file.hpp"
#include "simulator/simgrid/simgrid_versions.hpp"

namespace simulator {

using platforms::SimGridConfig;

/// Starts SimGrid's engine, unless this process has done so. Options must be set before any platform is made.
void start_simgrid(const SimGridConfig& config = {});

/// The options for a network that SimGrid times, with this model.
SimGridConfig for_timing(SimGridConfig model);

const SimGridZone& root_zone();

/// A zone outside any platform. It is never sealed, so it can get hosts and links at any time, and never freed.
template <class Zone, class... Arguments>
Zone& new_zone(const Arguments&... arguments) {
  const SimGridZone& root = root_zone();
  auto* zone = new Zone(arguments...);
  zone->set_network_model(root.get_network_model());
  zone->set_cpu_pm_model(root.get_cpu_pm_model());
  zone->set_host_model(root.get_host_model());
  return *zone;
}

/// A host outside any platform, whose messages to itself take no time. All actors live there.
sg::Host* make_home();

}  // namespace simulator
