#pragma once

#include <vector>

#include "algorithms/matrices/matrix.hpp"

namespace experiments {

/// The rows on a cycle of negative weight, in the order of its edges; empty when there is none.
std::vector<algorithms::Index> find_negative_cycle(const algorithms::Matrix& weights);

/// A vertex's eccentricity is its distance to the vertex farthest from it.
struct Eccentricities {
  /// The least and the greatest; infinite where paths are missing.
  double radius, diameter;
  /// The rows whose eccentricity is the radius; none when that is infinite.
  std::vector<algorithms::Index> center;
};

Eccentricities eccentricities_of(const algorithms::Matrix& distances);

}  // namespace experiments
