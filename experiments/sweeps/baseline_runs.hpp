#pragma once

#include <unordered_map>

#include "experiments/sweeps/rows.hpp"

namespace experiments {

/// The runs at p = 1 that give a sweep's programs their speedups.
class BaselineRuns {
 public:
  /// Once `rows` have been run.
  BaselineRuns(const Experiment& experiment, const std::vector<Row>& rows, const Journal& journal);

  /// Those that are not among the rows.
  const std::vector<Row>& unlisted() const { return unlisted_; }
  /// In seconds of the host. Nobody asked for these runs, and a program may never end without its partners.
  double time_limit() const;

  /// Once the unlisted ones have been run too. A baseline that is of no use leaves a notice.
  void set_speedup(Result& result, const Row& row) const;

 private:
  const Experiment& experiment_;
  const Journal& journal_;
  /// By the index of the row that needs it.
  std::unordered_map<std::size_t, Key> baseline_keys_;
  std::vector<Row> unlisted_;
  double longest_run_ = 0;
};

}  // namespace experiments
