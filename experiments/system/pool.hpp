#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "experiments/system/host.hpp"

namespace experiments {

/// What some work asks of this computer.
struct HostCost {
  double bytes = 0;
  /// A rough guess at its time, in any unit, for the progress bar.
  double work = 1;
  /// Whether the host's clock decides its result, so that nothing else may run beside it.
  bool runs_alone = false;
};

struct PoolLimits {
  /// Tasks at a time, and the cores that they share.
  int jobs = usable_cores(), cores = usable_cores();
  /// Seconds for one task.
  std::optional<double> timeout;
};

struct PoolTask {
  /// Called in a process of its own.
  std::function<std::string()> work;
  /// How far that has come, from 0 to 1.
  std::function<double()> fraction;
  /// Called here when it has ended. `answer` gives what `work` returned, or throws as `Child::answer` does.
  std::function<void(const std::function<std::string()>& answer)> finish;
  /// Called here while it runs, and as it ends. A RunFailure from it stops the task, and is its answer.
  std::function<void(pid_t process)> check_limits = [](pid_t) {};
  /// Whether it keeps to the timeout by itself.
  bool times_itself = false;
};

/// Takes the share of all the work that is done, and the number of tasks that have ended.
using PoolProgress = std::function<void(double fraction, std::size_t ended)>;

/// Runs one task for each cost, as many at a time as the limits and the memory allow.
void run_in_pool(const std::vector<HostCost>& costs, const PoolLimits& limits,
                 const std::function<PoolTask(std::size_t index, int threads)>& task_at, const PoolProgress& progress);

}  // namespace experiments
