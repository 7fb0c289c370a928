#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiments/formats/timing_file.hpp"
#include "experiments/settings/table.hpp"

// Sets a machine file's predictions beside a measured benchmark.
namespace experiments {

struct CheckedRow {
  double bytes = 0, measured = 0, predicted = 0;
  /// Empty for the ring.
  std::string method;

  double error() const { return predicted / measured - 1; }
};

struct CheckedRun {
  std::string title;
  int ranks = 0, nodes = 0;
  bool is_mean = false;
  std::vector<CheckedRow> rows;

  /// Of the errors' sizes.
  double median_error() const;
};

/// Of every collective and ring in the file. `settings` describe the machine, and may choose methods. They give p where
/// the file does not, and otherwise a p picks the runs of that size.
std::vector<CheckedRun> check_against(const std::filesystem::path& file, const Given& settings,
                                      std::vector<std::string>& notices);

}  // namespace experiments
