#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/system/subprocess.hpp"
#include "platforms/base/setting_reader.hpp"
#include "simulator/api/program_rules.hpp"

// From what a user names, be it a source, an executable, a command or a recording, to what the simulator can load.
namespace experiments {

using simulator::Compute;

/// The settings that say how.
struct Building {
  std::vector<std::string> build_with;
  /// Absent if the program is to decide.
  std::optional<Compute> compute;
  /// Where to save a recording. With it even a program that the simulator could load is recorded.
  std::filesystem::path record_to;
};

/// `words` are the program's, which the run depends on.
Building resolve_building(platforms::SettingReader& settings, const std::vector<std::string>& words, int ranks);

/// Compiles and checks. What it makes is kept, also for forked processes, so that a sweep compiles once.
/// A program that can take neither route is an InputError.
void prepare_program(const std::string& name, const Building& building, int ranks);

// Of a program that has been prepared.
/// The bytes that meshmul will load or run. Empty if it is refused, or if its own file is run.
std::string_view prepared_bytes(const std::string& name, const Building& building);
bool may_be_timed(const std::string& name, const Building& building);

struct Runnable {
  /// A shared object for libmeshmul.so.
  std::string_view image;
  std::vector<std::string> arguments;
  Compute compute{};
  /// Whether it counts its own arithmetic, and not only that of the BLAS.
  bool counts_arithmetic = false;
  /// On the route that it takes.
  std::vector<std::string> notices;
  /// Set if it is a replay.
  std::unique_ptr<MemoryFile> recording;
  /// A recording of version 1 does not.
  bool lists_uncounted_work = true;
};

/// On the recorded route this runs the program, in `working_folder` if there is one. Its failure is a RunFailure.
Runnable runnable(std::vector<std::string> words, const Building& building, int ranks, double timeout,
                  const std::filesystem::path& working_folder);

}  // namespace experiments
