#pragma once

#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "experiments/sweeps/results_folder.hpp"
#include "experiments/sweeps/rows.hpp"
#include "experiments/sweeps/sweep.hpp"

namespace experiments {

/// Takes in what the jobs of an interrupted sweep have finished. With `wait`, it first lets them end.
void collect_earlier_slurm_jobs(const ResultsPaths& paths, bool wait, Journal& journal);

/// Submits the rows as job arrays, waits, and adds each row's outcome to the journal.
void run_on_slurm(const Experiment& experiment, const std::vector<Row>& rows, const SweepOptions& options,
                  const ResultsPaths& paths, Journal& journal);

/// The files through which a sweep and one task of a job array talk.
struct TaskFiles {
  /// `task` is the folder of the job and then the number of the task.
  explicit TaskFiles(const std::string& task)
      : points(task + ".points"), journal(task + ".journal"), log(task + ".log") {}

  std::filesystem::path points, journal, log;
};

/// One line of `TaskFiles::points`.
void write_task_point(std::ostream& out, const Row& row, const Given& given);

/// On a node of the cluster: runs the task's points one after another.
void run_slurm_task(const TaskFiles& files, int cores, std::optional<double> timeout);

}  // namespace experiments
