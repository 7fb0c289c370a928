#pragma once

#include "experiments/sweeps/results_folder.hpp"

namespace experiments {

/// The sole right to write a folder of results. It ends with the process, however that ends.
class FolderClaim {
 public:
  /// An InputError when another sweep is at work there, or, without `overwrite`, when the folder holds anything but
  /// results of the experiment that `about` describes. `overwrite` deletes the results of any earlier sweep, and
  /// nothing else.
  FolderClaim(const ResultsPaths& paths, const Json& about, bool overwrite);
  FolderClaim(const FolderClaim&) = delete;
  FolderClaim& operator=(const FolderClaim&) = delete;
  ~FolderClaim();

 private:
  int lock_ = -1;
};

}  // namespace experiments
