#pragma once

#include <memory>
#include <string>
#include <vector>

#include "experiments/settings/engines.hpp"
#include "experiments/settings/given.hpp"
#include "experiments/settings/symbols.hpp"
#include "experiments/system/run_limits.hpp"
#include "platforms/base/setting_reader.hpp"
#include "platforms/files/machine_setup.hpp"

namespace experiments {

using platforms::MachineSetup;
using platforms::Unused;

class CostModel;
class Workload;

/// One run, typed and validated: a workload on a machine, timed by an engine.
struct Point : platforms::Resolved {
  /// Idle ones included; `machine.ranks()` are used.
  int p = 1;
  MachineSetup machine;
  const Engine* engine = &s4u_engine;
  /// Absent where only the machine was asked for.
  std::shared_ptr<const Workload> workload;
  std::vector<UserFormula> formulas;
  /// Seconds on the host, after which the run is stopped.
  std::optional<double> timeout;
  /// For a user's program. A sweep enforces them, and so does the supervisor of a marked program in any command.
  RunLimits limits;
  bool is_supervised = false;
  /// Whether a single run's folder of its own is copied into results/ afterwards.
  bool keeps_written_files = true;

  /// The workload's. It may be null.
  const CostModel* model() const;
};

inline bool says_yes(const Point& point, const std::string& setting) {
  const auto found = point.settings.find(setting);
  return found != point.settings.end() && found->second == Value(true);
}

/// Whether each run sees only its own files, its data and what its arguments name, as in marking.
inline bool hides_users_files(const Point& point) { return says_yes(point, "own_folder"); }
inline bool is_sandboxed(const Point& point) { return says_yes(point, "sandbox"); }

/// Whether the user has asked that the runs of a sweep work in the present folder, and so one at a time.
inline bool works_in_users_folder(const Point& point) {
  const auto own = point.given.find("own_folder");
  return own != point.given.end() && own->second == Value(false);
}

/// The program's file and arguments, with the value of a setting in place of each `{setting}`.
std::vector<std::string> program_words(const Point& point);

/// The user's file that an argument stands for, where the program has a folder of its own.
std::filesystem::path file_of_argument(const Point& point, const std::filesystem::path& argument);

}  // namespace experiments
