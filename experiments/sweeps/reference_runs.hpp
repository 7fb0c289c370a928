#pragma once

#include <unordered_map>

#include "experiments/sweeps/rows.hpp"

namespace experiments {

/// Runs the rows that the journal lacks. The time limit holds unless the user has given one.
using RunRows = std::function<void(const std::vector<Row>& rows, std::optional<double> time_limit)>;

/// The runs of an experiment's reference solution, if it has one: one for each point but for its program.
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
