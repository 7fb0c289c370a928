#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "experiments/formats/timing_file.hpp"
#include "platforms/model/tables.hpp"

namespace experiments {

/// What was measured of a machine.
struct Calibration {
  platforms::Tables tables;
  /// One way, where only one size was measured within a node.
  std::optional<double> node_start_up;
  /// A line about each table, for the machine file's comment.
  std::vector<std::string> sources;
  std::vector<std::string> notices;
  bool oversubscribed = false;
};

struct BenchmarkFiles {
  std::optional<std::filesystem::path> messages, node_messages, products;
};

/// The median factor between two runs' times at their common sizes, if it is too large for repeats of one run.
std::optional<double> disagreement(const formats::BenchmarkRun& one, const formats::BenchmarkRun& other);

/// A size that was measured several times gets its median.
Calibration read_calibration(const BenchmarkFiles& files);

/// Measures two ranks of a real MPI. An empty launcher is mpirun.
Calibration measure_calibration(const std::string& launcher);

/// The textbook's t_s, t_w and t_flop with the least squared relative error, on the messages and on `square_products`.
platforms::Costs fit_constant_costs(const platforms::Tables& tables, double word_bytes);

/// The products that t_flop is fitted to: square, and neither tiny nor slow to measure.
std::vector<platforms::MeasuredProduct> square_products(const platforms::Tables& tables);

}  // namespace experiments
