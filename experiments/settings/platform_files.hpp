#pragma once

#include <filesystem>
#include <memory>

#include "experiments/settings/given.hpp"
#include "experiments/settings/machine_setup.hpp"

namespace experiments {

/// What the setting `platform` brings.
struct PlatformFile {
  /// Empty where no platform is given.
  std::filesystem::path path;
  Given settings;
  platforms::SlowParts slow;
  std::shared_ptr<const SimGridPlatform> simgrid;
};

/// Each file is read once.
const PlatformFile& platform_file_of(const Given& given);

/// The costs that formulas use for ranks placed on a SimGrid platform.
platforms::Costs costs_on_platform(const MachineSetup& machine);

}  // namespace experiments
