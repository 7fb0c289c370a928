#pragma once

#include <optional>
#include <vector>

#include "experiments/settings/experiment.hpp"
#include "experiments/sweeps/journal.hpp"
#include "experiments/sweeps/notices.hpp"

namespace experiments {

/// One distinct point of an experiment. It is small, as a sweep holds all of them, and is resolved again when needed.
struct Row {
  /// For `Experiment::point_at`.
  std::size_t index = 0;
  Key key = 0;
  double bytes = 0;
  /// A rough guess at its time on the host, for the progress bar.
  double work = 1;
  bool is_skipped = false, runs_alone = false, writes_product = false;
};

/// Checks every point, and merges equal ones. Bad input in any of them is an InputError.
std::vector<Row> rows_of(const Experiment& experiment, Notices& notices);

Point point_of(const Experiment& experiment, const Row& row);

/// Whether the journal has its result, and its `matrix_c` is as it was written.
bool is_finished(const Experiment& experiment, const Row& row, const Journal& journal);

/// Its line in the results, with the paths and the formulas that the experiment has now.
Record row_record(const Experiment& experiment, const Row& row, const Journal& journal);

Record skipped_record(const Experiment& experiment, const Row& row);

}  // namespace experiments
