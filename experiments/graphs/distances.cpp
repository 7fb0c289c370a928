#include "experiments/graphs/distances.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

namespace experiments {
namespace {

using algorithms::Index;

// In binary, 0.1 + 0.2 is not 0.3. Sums that agree to this fraction count as equal.
constexpr double path_rounding = 1e-12;

std::vector<Index> cycle_behind(Index vertex, const std::vector<Index>& previous) {
  for (std::size_t step = 0; step < previous.size(); ++step) vertex = previous[vertex];
  std::vector<Index> cycle{vertex};
  while (previous[cycle.back()] != vertex) cycle.push_back(previous[cycle.back()]);
  std::ranges::reverse(cycle);
  std::ranges::rotate(cycle, std::ranges::min_element(cycle));
  return cycle;
}

}  // namespace

// Bellman–Ford from all vertices at once. Without a negative cycle, the nth pass shortens nothing.
std::vector<Index> find_negative_cycle(const algorithms::Matrix& weights) {
  const Index n = weights.rows();
  std::vector<double> distance(n);
  std::vector<Index> previous(n);
  std::vector<bool> changed(n, true);
  constexpr Index none = -1;
  Index shortened = none;
  for (Index pass = 0; pass < n; ++pass) {
    shortened = none;
    for (Index from = 0; from < n; ++from) {
      if (!changed[from]) continue;
      changed[from] = false;
      for (Index to = 0; to < n; ++to) {
        const double length = distance[from] + weights(from, to);
        if (length >= distance[to] + path_rounding * (distance[from] + distance[to])) continue;
        distance[to] = length;
        previous[to] = from;
        changed[to] = true;
        shortened = to;
      }
    }
    if (shortened == none) return {};
  }
  return cycle_behind(shortened, previous);
}

Eccentricities eccentricities_of(const algorithms::Matrix& distances) {
  std::vector<double> farthest(distances.rows());
  for (Index row = 0; row < distances.rows(); ++row)
    farthest[row] = std::ranges::max(std::span(&distances(row, 0), distances.cols()));
  const auto [radius, diameter] = std::ranges::minmax(farthest);
  Eccentricities found{radius, diameter};
  for (Index row = 0; row < distances.rows() && std::isfinite(radius); ++row)
    if (farthest[row] - radius <= path_rounding * std::abs(radius)) found.center.push_back(row);
  return found;
}

}  // namespace experiments
