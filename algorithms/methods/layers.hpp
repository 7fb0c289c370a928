#pragma once

// For algorithms on a grid (layer,i,j) whose A and B start on layer 0, where C ends.

#include "algorithms/grid/cost_terms.hpp"
#include "algorithms/grid/step.hpp"

namespace algorithms {

extern const platforms::Setting copies_setting;

/// The setting `copies`, if it is given. Throws UnsupportedSetting above the cube root of p, or above a side of a
/// matrix.
std::optional<int> given_copies_within_cube(const Plan& plan, int processors);
/// Each number up to that limit, unless one is fixed.
std::vector<platforms::Given> every_number_of_copies(const Sizes& sizes, int processors, const platforms::Given& fixed);

Share share_on_first_layer(const Plan& plan, const Place& place);

/// The steps that fall to one layer.
struct LayerSteps {
  int first;
  Steps steps;
};
LayerSteps share_of_steps(Worker& self, int layer, int layers, int steps);

void copy_to_layers(Worker& self, Block& a, Block& b);
Block sum_over_layers(Worker& self, Block c);
std::string copying_rule(const simulator::Phase& phase);

/// The terms of `exact` for two broadcasts among `copies` processors before some work, and a reduction after it.
class LayerTerms {
 public:
  LayerTerms(const Plan& plan, const CostTerms& cost, int copies) : plan_(plan), cost_(cost), copies_(copies) {}

  std::string around(const std::string& work) const;
  std::string at_least_around(const std::string& work) const;
  std::string flaw() const;

 private:
  CostSymbols layers(char matrix) const { return cost_.among(matrix, "copies", copies_); }

  const Plan& plan_;
  const CostTerms& cost_;
  int copies_;
};

}  // namespace algorithms
