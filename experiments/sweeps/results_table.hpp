#pragma once

#include <set>
#include <string>
#include <vector>

#include "experiments/running/result.hpp"
#include "experiments/sweeps/point_labels.hpp"
#include "experiments/sweeps/record_order.hpp"

namespace experiments {

/// A sweep's results for the terminal. Of a long sweep it keeps the two ends.
class ResultsTable {
 public:
  ResultsTable(const PointLabels& labels, std::size_t row_count) : labels_(labels), row_count_(row_count) {}

  /// Every result, in order.
  void add(const Result& result);
  /// Or every record, with the column that they are sorted by.
  void add_sorted(const RecordOrder& order);
  std::string text() const;

 private:
  std::vector<std::string> cells(const Result& result) const;
  bool shows_memory() const;
  bool shows_counts() const;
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
  std::string sorted_by_;
  /// One for each result that is shown.
  std::vector<std::string> sorted_cells_;
};

}  // namespace experiments
