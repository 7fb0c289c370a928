#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

/// Slurm's commands.
namespace experiments::slurm {

/// The most tasks that one array may have.
std::size_t largest_array();

/// Gives the job's number. A refusal is an InputError with Slurm's reason.
std::string submit(const std::filesystem::path& script, std::vector<std::string> options);

struct TaskState {
  /// Such as RUNNING or TIMEOUT.
  std::string name;

  bool has_ended() const;
};

/// By the task's number. Slurm forgets a task some minutes after its end.
std::map<std::size_t, TaskState> task_states(const std::string& job_name);

}  // namespace experiments::slurm
