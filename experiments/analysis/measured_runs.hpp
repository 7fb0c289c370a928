#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiments/running/point.hpp"

namespace experiments {

/// Rows of a measurement file, each as the run that it measured.
struct MeasuredRuns {
  std::vector<int> lines;
  std::vector<Point> points;
  std::vector<double> times;
  /// Whether the file is a sweep's, whose rows carry their own settings.
  bool from_sweep = false;
  std::vector<std::string> notices;
};

/// A flag picks the rows that have that value, and supplies it to rows that have none. Costs are only supplied.
MeasuredRuns read_measured_runs(const std::filesystem::path& file, const Given& flags,
                                const std::vector<UserFormula>& formulas);

}  // namespace experiments
