#include "experiments/system/pool.hpp"

#include <poll.h>

#include <algorithm>
#include <chrono>
#include <list>
#include <numeric>

#include "experiments/system/child.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

struct RunningTask {
  using Clock = std::chrono::steady_clock;

  RunningTask(const HostCost& cost, PoolTask task) : cost(cost), task(std::move(task)), child(this->task.work) {}

  /// Says whether it has ended, and has then been finished.
  bool finish_if_ended(bool has_output, std::optional<double> timeout) {
    const bool has_ended = has_output && child.take_output();
    try {
      task.check_limits(child.process().id());
      const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
      if (!has_output && !task.times_itself && timeout && seconds >= *timeout)
        throw platforms::RunFailure("timed out after {} s; raise --timeout to let it finish", *timeout);
    } catch (const platforms::RunFailure&) {
      child.process().kill();
      task.finish([]() -> std::string { throw; });
      return true;
    }
    if (has_ended) task.finish([&] { return child.answer(); });
    return has_ended;
  }

  HostCost cost;
  PoolTask task;
  Clock::time_point start = Clock::now();
  Child child;
};

class Pool {
 public:
  Pool(const std::vector<HostCost>& costs, const PoolLimits& limits)
      : costs_(costs), limits_(limits), order_(costs.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_partition(order_, [&](std::size_t index) { return !costs[index].runs_alone; });
    for (const HostCost& cost : costs) all_work_ += cost.work;
  }

  void run(const std::function<PoolTask(std::size_t, int)>& task_at, const PoolProgress& progress) {
    while (next_ < order_.size() || !running_.empty()) {
      for (; next_ < order_.size() && has_room_for(costs_[order_[next_]]); ++next_) {
        const HostCost& cost = costs_[order_[next_]];
        running_.emplace_back(cost, task_at(order_[next_], threads_for(cost)));
      }
      collect();
      double work = work_done_;
      for (const RunningTask& running : running_) work += running.cost.work * running.task.fraction();
      progress(work / all_work_, next_ - running_.size());
    }
  }

 private:
  /// A task that cannot fit at all is refused at once, and so takes nothing.
  double bytes_taken(const HostCost& cost) const { return cost.bytes > memory_ ? 0 : cost.bytes; }

  bool has_room_for(const HostCost& cost) const {
    if (running_.empty()) return true;
    double bytes = bytes_taken(cost);
    for (const RunningTask& other : running_) bytes += bytes_taken(other.cost);
    return !cost.runs_alone && std::ssize(running_) < limits_.jobs && bytes <= memory_;
  }

  /// Its share of the cores, among the tasks that can run beside it.
  int threads_for(const HostCost& cost) const {
    const auto left = static_cast<double>(order_.size() - next_ + running_.size());
    const double together = cost.runs_alone ? 1 : std::min({left, 1.0 * limits_.jobs, memory_ / cost.bytes});
    return std::max(1, limits_.cores / std::max(1, static_cast<int>(together)));
  }

  /// Waits a moment for tasks to end, and takes those that did.
  void collect() {
    const auto moment_ms = static_cast<int>(1000 * std::min(0.05, limits_.timeout.value_or(1)));
    std::vector<pollfd> requests;
    for (RunningTask& running : running_) requests.push_back({running.child.process().descriptor(), POLLIN, 0});
    poll(requests.data(), requests.size(), moment_ms);

    auto running = running_.begin();
    for (const pollfd& request : requests) {
      const bool has_ended = running->finish_if_ended(request.revents != 0, limits_.timeout);
      if (has_ended) work_done_ += running->cost.work;
      running = has_ended ? running_.erase(running) : std::next(running);
    }
  }

  const std::vector<HostCost>& costs_;
  PoolLimits limits_;
  std::vector<std::size_t> order_;
  double memory_ = available_bytes(), all_work_ = 0, work_done_ = 0;
  std::size_t next_ = 0;
  std::list<RunningTask> running_;
};

}  // namespace

void run_in_pool(const std::vector<HostCost>& costs, const PoolLimits& limits,
                 const std::function<PoolTask(std::size_t, int)>& task_at, const PoolProgress& progress) {
  Pool(costs, limits).run(task_at, progress);
}

}  // namespace experiments
