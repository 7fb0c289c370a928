#pragma once

#include <array>
#include <string_view>

#include "experiments/analysis/coefficients.hpp"
#include "experiments/running/record.hpp"

namespace experiments {

enum class Cause { formula, imbalance, overlap, distance, contention, other };
constexpr std::array<std::string_view, 6> cause_names{"formula",  "imbalance",  "overlap",
                                                      "distance", "contention", "other"};

/// What lies between a formula and a run.
struct Gap {
  /// The records of the run itself, and of the run under all of the textbook's assumptions.
  Record run, baseline;
  /// What each cause adds.
  std::array<double, cause_names.size()> terms{};
  /// As `congestion_of` gives it, before noise and slow parts are added.
  Record congestion;
  /// Of a SimGrid platform.
  bool hosts_differ = false;

  double operator[](Cause cause) const { return terms[static_cast<int>(cause)]; }
};

/// Starts from the baseline, and simulates once more for each assumption that the point does not meet.
Gap measure_gap(const Point& point, const algorithms::Formula& formula, double formula_time);

}  // namespace experiments
