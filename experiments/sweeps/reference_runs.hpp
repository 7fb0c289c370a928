#pragma once

#include <unordered_map>

#include "experiments/sweeps/rows.hpp"

namespace experiments {

/// The runs at p = 1 that give a sweep's programs their speedups.
class BaselineRuns {
 public:
  /// Call it once `rows` have been run.
  BaselineRuns(const Experiment& experiment, const std::vector<Row>& rows, const Journal& journal);

  /// The baseline runs that are not among the rows, and are still to be run.
  const std::vector<Row>& unlisted() const { return unlisted_; }
  /// In seconds of the host. Nobody asked for these runs, and a program may never end without its partners.
  double time_limit() const;

  /// Call it once the unlisted runs are done too. A baseline that cannot be used adds a notice.
  void set_speedup(Result& result, const Row& row) const;

 private:
  const Experiment& experiment_;
  const Journal& journal_;
  /// By the index of the row that needs it.
  std::unordered_map<std::size_t, Key> baseline_keys_;
  std::vector<Row> unlisted_;
  double longest_run_ = 0;
};

/// Runs the rows that the journal lacks. The time limit holds unless the user has given one.
using RunRows = std::function<void(const std::vector<Row>& rows, std::optional<double> time_limit)>;

/// The runs of an experiment's reference solution, if it has one: one for each point, shared by all students.
class ReferenceRuns {
 public:
  /// It gives the experiment its `answers`, in `results`. A reference that fails is an InputError.
  ReferenceRuns(Experiment& experiment, const Journal& journal, const std::filesystem::path& results,
                const RunRows& run, Notices& notices);

  /// Null if there is none.
  const Result* at(std::size_t index) const;

 private:
  /// By the index of a point, and then by the key of the reference's run there.
  std::unordered_map<std::size_t, Key> keys_;
  std::unordered_map<Key, Result> results_;
};

}  // namespace experiments
