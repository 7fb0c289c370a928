#pragma once

#include <string>

#include "algorithms/grid/program.hpp"
#include "algorithms/methods/all.hpp"
#include "platforms/model/regular_machine.hpp"
#include "tests/simulator/in_child.hpp"

namespace testing {

inline const simulator::collectives::Method* broadcast_named(std::string name) {
  return algorithms::variant_of({{"broadcast", std::move(name)}}).broadcast;
}

struct TrialResult : Figures {
  double peak_words = 0;
  /// With arithmetic: the verdict of the program's own check, and the largest difference from a triple loop.
  bool verified = false;
  double error = 0;
};

/// One simulated multiplication, with everything that a test may vary.
struct Trial {
  enum class Mapping { linear, gray, random };

  Trial(std::string_view name, algorithms::Index n, int p)
      : algorithm(&algorithms::algorithm_named(name)), sizes{n, n, n}, processors(p) {}

  algorithms::Plan plan() const { return make_plan(*algorithm, sizes, processors, variant); }
  platforms::RegularMachine machine() const;
  TrialResult run() const;
  std::string describe() const;

  const algorithms::Algorithm* algorithm;
  algorithms::Sizes sizes;
  int processors;
  algorithms::Variant variant;
  /// None for a run without arithmetic.
  const algorithms::Semiring* semiring = nullptr;

  std::string_view topology = "torus2d";
  Mapping mapping = Mapping::linear;
  platforms::Costs costs;
  platforms::Switching switching = platforms::Switching::cut_through;
  platforms::SlowParts slow;
  platforms::Tables tables;
  int ranks_per_node = 1;
  bool contended = false;
  double noise = 0;
};

// Random choices, inside a RapidCheck property.

/// Some algorithm in any of its variants, on a few processors and with any sizes.
Trial any_trial();
/// Each is zero, tiny, huge or ordinary. `t_h` is zero.
platforms::Costs any_costs();
void pick_machine(Trial& trial);

}  // namespace testing
