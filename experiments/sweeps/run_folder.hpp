#pragma once

#include "experiments/running/private_folder.hpp"
#include "experiments/sweeps/keys.hpp"

namespace experiments {

/// The file that keeps what a user's program printed, within a folder of results: such as
/// `runs/cannon-1f3a09c27be45d10/output.txt`. Empty for a workload that prints nothing.
std::filesystem::path output_file_of(const Point& point, Key key);

/// In the process of one run, and the last thing that it does: makes the run's folder afresh and sends its output
/// there.
class RunFolder {
 public:
  /// Sets the folders in `options`.
  RunFolder(const std::filesystem::path& results, const Point& point, Key key, RunOptions& options);

  /// The files that the run read. Nothing if they cannot be known.
  std::optional<FilesRead> finish() const;

 private:
  bool reads_any_file_;
  FilesRead named_;
  std::optional<PrivateFolder> private_;
};

/// Deletes those in `runs` that a `RunFolder` made.
void remove_run_folders(const std::filesystem::path& runs);

}  // namespace experiments
