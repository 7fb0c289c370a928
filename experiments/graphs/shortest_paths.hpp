#pragma once

#include <filesystem>
#include <vector>

#include "algorithms/matrices/matrix.hpp"
#include "experiments/formats/graph_file.hpp"
#include "experiments/running/workload.hpp"

namespace experiments {

/// An InputError when the graph has a negative cycle, or paths too long for a double.
void check_has_shortest_paths(const formats::Graph& graph, const std::filesystem::path& file);

struct ShortestPaths {
  /// With totals over the squarings, or else that of the squaring that failed.
  Result result;
  int squarings = 0;
};

/// Replaces the graph's weights by its distances, squaring them over (min,+) at `point`.
ShortestPaths find_shortest_paths(const Point& point, formats::Graph& graph);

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
