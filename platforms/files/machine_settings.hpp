#pragma once

#include <optional>
#include <string>
#include "platforms/base/setting_reader.hpp"
#include "platforms/files/machine_setup.hpp"

namespace platforms {

/// The machine's rows of the table of settings.
std::vector<Setting> machine_settings();
/// Those that describe the hardware, and so may stand in a machine file.
std::vector<std::string_view> machine_file_settings();

/// Of a machine that has an overhead and does not say which sends are small. MPI libraries take 4 to 16 KiB.
constexpr double usual_eager_bytes = 8192;

/// What the setting `platform` brings.
struct PlatformFile {
  /// Empty where no platform is given.
  std::filesystem::path path;
  Given settings;
  MachineParts parts;
  std::shared_ptr<const SimGridPlatform> simgrid;
};

/// What a run asks of its machine.
struct MachineRequest {
  /// Idle ones included.
  int processors = 1;
  /// Of those that work.
  Shape grid;
  /// Of the algorithm's grid, which decides the default topology.
  int axes = 2;
  /// Whether words are streamed through the nodes, as by the pipe broadcast.
  bool streams = false;
  /// A real machine has costs, for the formulas, and nothing else.
  bool is_real = false;
  /// Whether the grid is known to be the one that the run uses, and not a guess.
  bool grid_is_known = false;
};

/// All the processors of a machine whose size is fixed.
std::optional<int> processors_of_machine(SettingReader& settings, const PlatformFile& platform);

/// Fits the machine to the request. Throws UnsupportedSetting.
MachineSetup resolve_machine(SettingReader& settings, const PlatformFile& platform, const MachineRequest& request);

/// Where ranks sit so that a run is slower than its user probably means, and what would mend it.
std::optional<std::string> placement_notice(const MachineSetup& machine, const MachineRequest& request);

}  // namespace platforms
