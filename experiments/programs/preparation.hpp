#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiments/programs/recorded_run.hpp"
#include "experiments/running/point.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/pool.hpp"
#include "experiments/system/supervised_worker.hpp"
#include "simulator/api/program_rules.hpp"

// What is done once for a program, be it a source, a folder, an executable, a command or a recording: it is compiled,
// checked and given a route. The result is kept, also for forked processes.
namespace experiments {

using simulator::Compute;

/// The settings that say how.
struct Building {
  std::vector<std::string> build_with;
  /// Absent if the program is to decide.
  std::optional<Compute> compute;
  /// Where to save a recording. With it even a program that the simulator could load is recorded.
  std::filesystem::path record_to;
  /// Which of a folder's programs to run, where it has several.
  std::string executable;
  double most_folder_bytes = 0;
  /// Set if a worker is to do it.
  std::optional<Supervision> supervision;
};

/// `words` are the program's, which the run depends on.
Building resolve_building(platforms::SettingReader& settings, const std::vector<std::string>& words, const Point& point,
                          std::optional<Supervision> supervision);

struct Prepared {
  enum class Route { loaded, recorded, replayed };

  Route route{};
  /// The image to load, the executable that was compiled for Open MPI, or the recording. Empty if its own file is run.
  std::string bytes;
  /// Why it is recorded.
  std::string why;
  /// Of one that is recorded, this is known only afterwards.
  Contents contents;
  /// The file that Python is to run, if it is not started by itself.
  std::string python_file;
};

/// A program that can take neither route is an InputError.
const Prepared& prepared_program(const std::string& name, const Building& building, int ranks);
/// The same, but empty for a program that is refused.
const Prepared& prepared_or_empty(const std::string& name, const Building& building);

/// Prepares it beside others. Nothing if that is done or under way.
std::optional<PoolTask> preparation_task(const std::string& name, const Building& building);

Compute compute_for(const Contents& contents, const Building& building);
bool wants_counts(const Building& building);
bool may_be_timed(const std::string& name, const Building& building);

// For workers.
std::string packed_preparation(const Prepared& prepared);
void adopt_preparation(const std::string& name, const Building& building, const std::string& bytes);
/// Answers the request that a supervised `Building` makes.
std::string prepare_for(const Json& request);

}  // namespace experiments
