#pragma once

#include <string>

#include "experiments/mpi/real_orders.hpp"
#include "experiments/running/run.hpp"

namespace experiments {

/// An InputError when this build has no worker for a real MPI.
void check_has_real_mpi();

/// Starts the worker on so many ranks, and gives its answer. An empty launcher is mpirun.
nlohmann::json ask_worker(const std::string& launcher, int ranks, const WorkerFiles& files, nlohmann::json orders);

/// The time is the median of the point's repetitions.
Execution execute_on_mpi(const Point& point, const algorithms::Problem& problem);

}  // namespace experiments
