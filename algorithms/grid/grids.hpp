#pragma once

// Fitting a grid of processors to the matrices.

#include "algorithms/grid/plan.hpp"

namespace algorithms {

/// For algorithms whose grid may have any sides.
extern const platforms::Setting grid_setting;

/// The largest q with q^`axes` ≤ `processors`, and no more than any side of the matrices.
int grid_side(int processors, int axes, const Sizes& sizes);
void arrange_in_square(Plan& plan, int processors);

/// The longest that each side of a grid may be if no block is to be empty.
using SideLimits = std::vector<Index>;

/// All grids within the limits that have as many of the processors as any has, in ascending order.
std::vector<platforms::Shape> fullest_grids(int processors, const SideLimits& limits);
/// Those, and the grids of each smaller number that allows a squarer one: 97 processors also try 96, 90 and 81.
std::vector<platforms::Shape> grids_worth_trying(int processors, const SideLimits& limits);

/// The setting `grid`, if it is given. `form` tells how to write one. Throws UnsupportedSetting if it does not fit.
std::optional<platforms::Shape> given_grid(const Plan& plan, int processors, const SideLimits& limits,
                                           std::string_view form);

}  // namespace algorithms
