#pragma once

#include <vector>

#include "experiments/analysis/scalable_problem.hpp"

namespace experiments {

/// The least orders at which one machine reaches the efficiency. They are absent where no order tried does.
struct EfficientOrder {
  std::optional<double> analytical, simulated;
  /// At the simulated order, or else at the largest.
  double efficiency = 0;
};

struct Isoefficiency {
  /// One for each machine.
  std::vector<EfficientOrder> orders;
  /// The x of the best fit n³ ∝ p^x.
  std::optional<double> analytical_exponent, simulated_exponent;
};

/// For one algorithm on several numbers of processors.
Isoefficiency find_isoefficiency(const std::vector<ScalableProblem>& machines, double efficiency);

}  // namespace experiments
