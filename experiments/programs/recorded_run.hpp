#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The route for programs that cannot run inside the simulator: Open MPI runs them, and their calls are timed
// afterwards.
namespace experiments {

/// An InputError if this build cannot record so many ranks. `why` says why it would have to.
void check_can_record(int ranks, std::string_view why);

struct RealRun {
  std::vector<std::string> words;
  /// As the user gave it.
  std::string command;
  int ranks = 1;
  /// Whether it was compiled to count its arithmetic, and whether Python is to count numpy's.
  bool counts_arithmetic = false, counts_python = false;
  /// In seconds; 0 sets none.
  double timeout = 0;
  /// Empty for the present one.
  std::filesystem::path working_folder;
};

/// The text of the recording. The program has this process's streams. If it fails, so does this, with a RunFailure.
std::string record(const RealRun& run);

/// Nothing if the file is no recording. It reads only the file's start.
std::optional<int> ranks_of_recording(const std::filesystem::path& file);

/// What a program or a recording can tell of its computation.
struct ProgramTraits {
  bool declares_flops = false;
  /// Whether it counts its own arithmetic, and not only that of the BLAS.
  bool counts_arithmetic = false;
  bool lists_uncounted_work = true;
  /// What a user should know of its time.
  std::vector<std::string> notices;
};

/// A damaged recording is an InputError that begins with `name`.
ProgramTraits checked_traits_of(std::string_view text, std::string_view name);

}  // namespace experiments
