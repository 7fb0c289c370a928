#pragma once

#include <string>
#include <vector>

#include "experiments/analysis/benchmark_runs.hpp"
#include "experiments/settings/table.hpp"
#include "platforms/base/method_rule.hpp"
#include "platforms/model/tables.hpp"

namespace experiments {

/// What a machine file is made of.
struct Calibration {
  Given settings;
  platforms::Tables tables;
  std::vector<platforms::MethodRule> methods;
  /// A line about each measurement, for the machine file's comment.
  std::vector<std::string> sources;
  std::vector<std::string> notices;
  bool oversubscribed = false, is_overhead_estimated = false;
};

/// Adds what the files measured to the user's `settings`. A size that was measured several times gets its median.
Calibration read_calibration(const BenchmarkFiles& files, Given settings);

/// A benchmark that a machine file still needs.
struct MissingBenchmark {
  std::string command, purpose;
};
std::vector<MissingBenchmark> missing_benchmarks(const Calibration& calibration);

}  // namespace experiments
