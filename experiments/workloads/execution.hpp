#pragma once

#include "algorithms/grid/program.hpp"
#include "experiments/running/workload.hpp"

namespace experiments {

/// What an engine gives back for a built-in algorithm.
struct Execution {
  simulator::Outcome outcome;
  std::shared_ptr<const platforms::Machine> machine;
  double peak_words = 0;
  /// The blocks of C, if there is arithmetic.
  std::vector<algorithms::TilePointer> tiles;
  std::optional<Repetitions> repetitions;
  std::vector<std::string> notices;
};

/// Throws UnsupportedSetting for what the point's engine cannot express.
void check_engine_can_run(const Point& point, const algorithms::Plan& plan, bool arithmetic, bool streams);

Execution execute(const Point& point, const algorithms::Problem& problem, const RunOptions& options);

}  // namespace experiments
