#include "experiments/sweeps/baseline_runs.hpp"

#include <unordered_set>

#include "experiments/running/speedup.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {

BaselineRuns::BaselineRuns(const Experiment& experiment, const std::vector<Row>& rows, const Journal& journal)
    : experiment_(experiment), journal_(journal) {
  std::unordered_set<Key> known;
  for (const Row& row : rows) known.insert(row.key);
  for (const Row& row : rows) {
    if (!row.is_program || !journal.has_result(row.key)) continue;
    const Result result = journal.attempt(row.key).result;
    if (!needs_run_alone(result, point_of(experiment, row))) continue;
    try {
      Row baseline{.index = row.index, .is_baseline = true, .role = row.role};
      const Point point = point_of(experiment, baseline);
      point.workload->prepare(point);
      baseline = row_for(point, baseline);
      baseline_keys_[row.index] = baseline.key;
      if (known.insert(baseline.key).second) unlisted_.push_back(baseline);
      longest_run_ = std::max(longest_run_, result.wall_seconds.value_or(0));
    } catch (const platforms::InputError&) {
      continue;  // such as a recording, which has one p
    }
  }
}

double BaselineRuns::time_limit() const {
  constexpr double least_seconds = 10, times_as_long = 20;
  return std::ceil(least_seconds + times_as_long * longest_run_);
}

void BaselineRuns::set_speedup(Result& result, const Row& row) const {
  const auto key = baseline_keys_.find(row.index);
  if (key == baseline_keys_.end()) return;
  const Result alone = journal_.attempt(key->second).result;
  experiments::set_speedup(result, point_of(experiment_, row), &alone);
  if (result.speedup) return;
  result.notices.push_back("the run at p = 1 is no baseline for speedups, since " +
                           (!alone.is_ok() ? "it failed: " + alone.reason.substr(0, alone.reason.find('\n'))
                            : why_no_speedup(alone).empty() ? "it does only a small part of the work"
                                                            : why_no_speedup(alone)));
}

}  // namespace experiments
