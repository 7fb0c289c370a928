#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "experiments/sweeps/rows.hpp"

namespace experiments {

struct PoolLimits {
  /// Points at a time, and the cores that they share.
  int jobs = 1, cores = 1;
  /// Seconds for one point.
  std::optional<double> timeout;
};

/// Runs each row in a process of its own, as many at a time as the limits and the memory allow, and adds what became
/// of it to the journal. `given_at` takes a row's index.
void run_in_pool(std::vector<Row> rows, const std::function<Given(std::size_t)>& given_at, const PoolLimits& limits,
                 Journal& journal);

}  // namespace experiments
