#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/programs/preparation.hpp"
#include "experiments/system/subprocess.hpp"

namespace experiments {

/// What the simulator can load.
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
