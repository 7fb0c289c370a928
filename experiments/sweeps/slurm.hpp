#pragma once

#include <vector>

#include "experiments/sweeps/results_folder.hpp"
#include "experiments/sweeps/rows.hpp"
#include "experiments/sweeps/sweep.hpp"

namespace experiments {

/// Takes in what the jobs of an interrupted sweep have finished. With `wait`, it first lets them end.
void collect_earlier_slurm_jobs(const ResultsPaths& paths, bool wait, Journal& journal);

/// Submits the rows as job arrays, waits, and adds what became of each row to the journal.
void run_on_slurm(const Experiment& experiment, const std::vector<Row>& rows, const SweepOptions& options,
                  const ResultsPaths& paths, Journal& journal);

}  // namespace experiments
