#pragma once

#include <filesystem>
#include <string>

#include "experiments/settings/experiment.hpp"
#include "experiments/sweeps/results_folder.hpp"
#include "experiments/system/json.hpp"

namespace experiments {

/// What a folder remembers of its experiment, with the values given to each setting.
Json about_experiment(const Experiment& experiment, const std::vector<std::string>& command,
                      const std::filesystem::path& folder);

/// Whether `now` comes from the file of `earlier`, or else shares a point with it and keeps any title that it had.
bool is_same_experiment(const Json& earlier, const Json& now);

/// For messages.
std::string experiment_name(const Json& about);

/// The sole right to write a folder of results. It ends with the process, however that ends.
class FolderLock {
 public:
  /// An InputError when another sweep is at work there, or, without `overwrite`, when the folder holds anything but
  /// results of the experiment that `about` describes. `overwrite` deletes the results of any earlier sweep, and
  /// nothing else.
  FolderLock(const ResultsPaths& paths, const Json& about, bool overwrite);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int lock_ = -1;
};

}  // namespace experiments
