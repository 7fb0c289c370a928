#pragma once

#include <functional>
#include <string>

#include "algorithms/grid/algorithm.hpp"
#include "platforms/model/machine.hpp"

namespace algorithms {

/// A plan that a search for the fastest may try.
struct Candidate {
  /// What the search chose, beside what was fixed.
  platforms::Given chosen;
  Plan plan;
  Formula exact;
};

/// The algorithm with its grids, copies, panels, collectives and overlap, as far as `fixed` leaves them open. Settings
/// that are not the algorithm's are ignored, and plans that do not fit are left out.
void for_each_candidate(const Algorithm& algorithm, const Sizes& sizes, int processors, const platforms::Given& fixed,
                        const std::function<void(const Candidate&)>& visit);

/// No run of the plan has a lower peak on its fullest processor.
double least_memory_words(const Plan& plan);
/// No run of the plan has fewer flops on its busiest processor.
double least_flops(const Plan& plan);
/// A formula for a time that no run of the plan beats, where no message and no flop costs less than the formula is
/// told. Of `costs` it asks only which sends are eager.
std::string least_time(const Candidate& candidate, const platforms::Costs& costs);

}  // namespace algorithms
