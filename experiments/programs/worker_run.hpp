#pragma once

#include "experiments/running/workload.hpp"
#include "experiments/system/supervised_worker.hpp"

// A run of a program in a supervised worker, and that worker's side of it.
namespace experiments {

class Program;

struct WorkerRun {
  /// Its settings are the point's own, whatever the worker says.
  Run run;
  std::string standard_output;
};

/// The program works in the supervision's folder, if it has one.
WorkerRun run_in_worker(const Program& program, const Point& point, const RunOptions& options, Supervision supervision);

/// Builds or runs a program. `resolve` makes a point from settings.
std::string answer_worker_request(const std::string& bytes, const std::function<Point(const Given&)>& resolve);

}  // namespace experiments
