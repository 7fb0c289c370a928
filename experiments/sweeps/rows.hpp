#pragma once

#include <optional>
#include <vector>

#include "experiments/settings/experiment.hpp"
#include "experiments/sweeps/journal.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/terminal.hpp"

namespace experiments {

/// One distinct point of an experiment. It is small, as a sweep holds all of them, and is resolved again when needed.
struct Row {
  /// For `Experiment::point_at`.
  std::size_t index = 0;
  Key key = 0;
  HostCost cost;
  bool is_skipped = false, writes_files = false, is_program = false;
  /// Whether it stands for the same problem at p = 1, which is run only as the baseline of speedups.
  bool is_baseline = false;
  /// The reference solution may take the place of the point's program, also on a machine with quite other costs.
  enum class Role : char { own, reference, reference_elsewhere } role = Role::own;
};

/// Fills in the row's key, cost and flags from its point.
Row row_for(const Point& point, Row row);

/// Builds each program once, several at a time. What goes wrong is left for `rows_of` to say.
void prepare_programs(const Experiment& experiment, int jobs);

/// Checks every point, and merges equal ones. Bad input in any of them is an InputError. Their files join `files`.
std::vector<Row> rows_of(const Experiment& experiment, Notices& notices, FilesInUse& files);

Given given_of(const Experiment& experiment, const Row& row);
Point point_of(const Experiment& experiment, const Row& row);

/// Whether the journal has its result, the files that it wrote are as it left them, and the program and the files that
/// it read have not changed.
bool is_finished(const Experiment& experiment, const Row& row, const Journal& journal);

/// Its line in the results, with the paths and the formulas that the experiment has now.
Result row_result(const Experiment& experiment, const Row& row, const Journal& journal,
                  const std::filesystem::path& folder);

Result skipped_result(const Experiment& experiment, const Row& row);

/// Lists the points with the memory that each would take.
void print_dry_run(const Experiment& experiment, const std::vector<Row>& rows, bool json);

/// Runs each row in a process of its own, and adds its outcome to the journal.
/// `results` is the folder that keeps the output of programs.
void run_rows(const std::vector<Row>& rows, const std::function<Given(const Row&)>& given_of, const PoolLimits& limits,
              const std::filesystem::path& results, Journal& journal);

}  // namespace experiments
