#pragma once

#include <functional>

#include "experiments/running/workload.hpp"

namespace experiments {

/// The point with its workload's dry run, which takes the same simulated time. A workload that has none stays.
Point dry_run_of(Point point, simulator::TraceLevel trace_level = simulator::TraceLevel::nothing);

/// An InputError, with the estimate and advice, when the point needs more than `available`.
void check_fits_in_memory(const Point& point, double available);

/// Runs the workload in this process, and notes how long that took.
Run run_here(const Point& point, const RunOptions& options = {});

/// Refuses a point that cannot fit in memory, then calls `work` in a child process and shows its progress.
/// `work` should pass the options on to `run_here`.
std::string run_in_child(const Point& point, const std::function<std::string(RunOptions)>& work);

/// The point's result, by `run_in_child`.
Result run_point(const Point& point);

/// For `run_in_pool`. `work` is as for `run_in_child`. It gets the shared input, and its output is dropped.
PoolTask task_for(Point point, int threads, std::function<std::string(const Point&, const RunOptions&)> work);

/// The results of the points' dry runs, in order, on all cores. The first error ends them all.
/// Without `progress` it draws a bar of its own. The points have the same timeout.
std::vector<Result> simulate_all(const std::vector<Point>& points, PoolProgress progress = {});

/// Such as `shift A, step 3`.
std::string frame_name(const simulator::Phase& frame);
/// Such as `MPI_Send at fox.c:41`.
std::string site_name(const simulator::Site& site);

}  // namespace experiments
