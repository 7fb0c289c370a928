#pragma once

#include <filesystem>
#include <optional>
#include <ostream>
#include <string>

#include "experiments/sweeps/rows.hpp"

namespace experiments {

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
