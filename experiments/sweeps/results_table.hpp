#pragma once

#include <set>
#include <string>
#include <vector>

#include "experiments/running/result.hpp"
#include "experiments/sweeps/point_labels.hpp"
#include "experiments/sweeps/results_folder.hpp"

namespace experiments {

/// A sweep's results for the terminal. Of a long sweep it keeps the two ends.
class ResultsTable {
 public:
  ResultsTable(const PointLabels& labels, std::size_t row_count) : labels_(labels), row_count_(row_count) {}

  /// Every result, in order.
  void add(const Result& result);
  /// Or every record of a folder, sorted. The table then has that column too.
  void add_sorted(const ResultsFolder& folder, const std::string& sort);
  std::string text() const;

 private:
  /// The columns that follow the time.
  std::vector<Column> columns() const;
  std::string fastest_in_words() const;

  const PointLabels& labels_;
  std::size_t row_count_, added_ = 0;
  std::vector<Result> shown_;
  std::vector<std::string> formulas_;
  std::optional<Result> fastest_;
  std::size_t as_fast_ = 0;
  /// The least time that is only a lower bound. A point that takes longer may not be the fastest.
  double least_bound_ = INFINITY;
  std::set<std::string> baselines_, no_speedup_because_;
  std::optional<Column> sorted_by_;
};

}  // namespace experiments
