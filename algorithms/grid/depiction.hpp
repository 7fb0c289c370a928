#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algorithms/grid/algorithm.hpp"
#include "algorithms/grid/plan.hpp"
#include "simulator/api/processor.hpp"

namespace algorithms {

/// A block, a panel or a packet, as a drawing shows it.
struct Depiction {
  /// Such as `A(2,3)`, or `A(2,3)#1` for a packet.
  std::string label;
  /// Which part of the block it is, such as `columns 4 to 5`. Empty for all of it.
  std::string panel;
  /// Of C: whether some of its terms are yet to be added.
  bool is_partial = false;
  /// Row by row, with gaps for what a packet lacks. Empty without arithmetic.
  std::vector<std::optional<double>> values;
  int cols = 0;
};

/// Of what an algorithm holds or sends: one, or one for each part of a bundle.
std::vector<Depiction> depictions_of(const simulator::Buffer& buffer, const Plan& plan);

/// What a drawing should say about a phase.
struct Caption {
  /// Who sends or computes what, in a sentence or two.
  std::string rule;
  /// Whether blocks of C are added to.
  bool adds = false;
  /// With `overlap`: the step whose product is computed during this phase.
  std::optional<int> beside_step;
};

Caption caption_of(const Plan& plan, const simulator::Phase& phase);

}  // namespace algorithms
