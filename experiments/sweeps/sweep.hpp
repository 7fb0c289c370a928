#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "experiments/settings/experiment.hpp"

namespace experiments {

struct SweepOptions {
  /// Empty means results/ and the name of the experiment's file.
  std::filesystem::path out;
  /// Points at a time. Absent means one for each core, or as many as Slurm allows.
  std::optional<int> jobs;
  /// Seconds of the host's time for one point.
  std::optional<double> timeout;
  bool dry_run = false, json = false, overwrite = false, slurm = false;
  /// The column that the printed results are sorted by.
  std::optional<std::string> sort;
  /// Where to write one student's marks for Gradescope. It may be empty.
  std::filesystem::path gradescope;
  /// Further options for sbatch, as a shell would split them.
  std::string sbatch;
  /// The most tasks in a job array, if that is less than the cluster allows.
  std::optional<int> tasks;
  /// For `ResultsFolder::command`.
  std::vector<std::string> command;
  /// Draws the results in a folder.
  std::function<void(const std::filesystem::path&)> write_report;
  /// If set, its text for the results in a folder is all that goes to standard output.
  std::function<std::string(const std::filesystem::path&)> own_table;
};

/// Runs the points that the folder lacks, writes and prints the results, and gives the exit status.
int run_sweep(const Experiment& experiment, const SweepOptions& options);

}  // namespace experiments
