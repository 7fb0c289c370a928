#pragma once

#include "experiments/analysis/coefficients.hpp"
#include "experiments/analysis/path_account.hpp"

namespace experiments {

enum class Cause { formula, imbalance, overlap, distance, contention, other };
constexpr std::array<std::string_view, 6> cause_names{"formula",  "imbalance",  "overlap",
                                                      "distance", "contention", "other"};

/// What lies between a formula and a run.
struct Gap {
  algorithms::Formula formula;
  Coefficients coefficients;
  /// The run under all of the textbook's assumptions. For a workload that runs only once, its own path at those costs.
  Result baseline;
  Idealised idealised;
  /// What each cause adds. The last three are read off the run's own critical path.
  std::array<double, cause_names.size()> terms{};

  double operator[](Cause cause) const { return terms[static_cast<std::size_t>(cause)]; }
};

/// The first three causes come from simulating the workload again, in lockstep on the textbook's machine.
Gap measure_gap(const Point& point, const Result& result, const PathAccount& account,
                const algorithms::Formula& formula);

}  // namespace experiments
