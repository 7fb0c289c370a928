#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/programs/recorded_run.hpp"
#include "experiments/running/point.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/pool.hpp"
#include "experiments/system/subprocess.hpp"
#include "experiments/system/supervised_worker.hpp"
#include "simulator/api/job.hpp"

// What is done once for a program, be it a source, a folder, an executable, a command or a recording: it is compiled,
// checked and given a route. The result is kept, also for forked processes.
namespace experiments {

using simulator::Compute;

/// The settings that say how to build and run it.
struct BuildOptions {
  std::vector<std::string> build_with;
  /// Absent if the program is to decide.
  std::optional<Compute> compute;
  /// Where to save a recording. With it even a program that the simulator could load is recorded.
  std::filesystem::path record_to;
  /// Which of a folder's programs to run, where it has several.
  std::string executable;
  double most_folder_bytes = 0;
  /// Set if a supervised worker is to build it.
  std::optional<Supervision> supervision;
};

/// `words` are the program's file and arguments. The files among them become inputs of the run.
BuildOptions resolve_build_options(platforms::SettingReader& settings, const std::vector<std::string>& words,
                                   const Point& point, std::optional<Supervision> supervision);

struct Prepared {
  enum class Route { loaded, recorded, replayed };

  Route route{};
  /// The image to load, the executable that was compiled for Open MPI, or the recording. Empty if its own file is run.
  std::string bytes;
  /// Why it is recorded.
  std::string why;
  /// For a program that is to be recorded, these are known only afterwards.
  ProgramTraits traits;
  /// The file that Python is to run, if it is not started by itself.
  std::string python_file;
};

/// A program that can take neither route is an InputError.
const Prepared& prepared_program(const std::string& name, const BuildOptions& building, int ranks);
/// As `prepared_program`, but empty for a program that is refused.
const Prepared& prepared_or_empty(const std::string& name, const BuildOptions& building);

/// A task that prepares it in a pool. Nothing if that is done or under way.
std::optional<PoolTask> preparation_task(const std::string& name, const BuildOptions& building);

Compute compute_for(const ProgramTraits& traits, const BuildOptions& building);
bool wants_counts(const BuildOptions& building);
bool may_be_timed(const std::string& name, const BuildOptions& building);

// A preparation is handed to and from workers as bytes.
std::string packed_preparation(const Prepared& prepared);
void adopt_preparation(const std::string& name, const BuildOptions& building, const std::string& bytes);
/// Answers the request that a supervised `BuildOptions` makes.
std::string prepare_for(const Json& request);

/// What the simulator can load.
struct Runnable {
  /// A shared object for libmeshmul.so.
  std::string_view image;
  std::vector<std::string> arguments;
  Compute compute{};
  /// Whether it counts its own arithmetic, and not only that of the BLAS.
  bool counts_arithmetic = false;
  /// What the user should know about how it is run.
  std::vector<std::string> notices;
  /// Set if it is a replay.
  std::unique_ptr<MemoryFile> recording;
  /// False for a recording of version 1.
  bool lists_uncounted_work = true;
};

/// On the recorded route this runs the program, in `working_folder` if there is one. Its failure is a RunFailure.
Runnable runnable(std::vector<std::string> words, const BuildOptions& building, int ranks, double timeout,
                  const std::filesystem::path& working_folder);

/// Why a program that was built for the simulator must take the recorded route, such as `calls fork`.
/// An InputError if it can take neither route.
std::optional<std::string> why_it_needs_processes(std::string_view image);

}  // namespace experiments
