#include "platforms/model/mapping.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "platforms/base/errors.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/random.hpp"

namespace platforms {

std::vector<Node> linear_mapping(int ranks) {
  std::vector<Node> nodes(ranks);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

std::vector<Node> gray_mapping(const Topology& topology, const Shape& grid) {
  if (topology.name() != "hypercube")
    throw UnsupportedSetting("mapping gray needs a hypercube, and the topology is {}", topology.name());
  if (!std::has_single_bit(static_cast<unsigned>(node_count(grid))))
    throw UnsupportedSetting("mapping gray needs grid sides that are powers of two, and the grid is {}",
                             format_shape(grid));
  std::vector<Node> nodes = linear_mapping(node_count(grid));
  for (Node& node : nodes) {
    int rest = std::exchange(node, 0), stride = 1;
    for (auto axis = grid.size(); axis-- > 0; rest /= grid[axis], stride *= grid[axis]) {
      const int coordinate = rest % grid[axis];
      node += (coordinate ^ (coordinate >> 1)) * stride;
    }
  }
  return nodes;
}

// Not std::shuffle, whose result differs between standard libraries.
std::vector<Node> random_mapping(int nodes, int ranks, std::uint64_t seed) {
  const RandomStream random(seed, mapping_stream);
  std::vector<Node> order = linear_mapping(nodes);
  for (int rank = 0; rank < ranks; ++rank) std::swap(order[rank], order[rank + random.bits(rank) % (nodes - rank)]);
  order.resize(ranks);
  return order;
}

std::vector<Node> with_shared_nodes(std::vector<Node> nodes, int ranks_per_node, int ranks) {
  nodes.resize(ranks);
  for (int rank = ranks - 1; rank > 0; --rank) nodes[rank] = nodes[rank / ranks_per_node];
  return nodes;
}

std::optional<Shape> grid_of_nodes(Shape grid, int ranks_per_node) {
  if (ranks_per_node >= node_count(grid)) return Shape(grid.size(), 1);
  for (auto axis = grid.size(); axis-- > 0;) {
    const int together = std::min(ranks_per_node, grid[axis]);
    if (grid[axis] % together != 0 || ranks_per_node % together != 0) return std::nullopt;
    grid[axis] /= together;
    ranks_per_node /= together;
  }
  return grid;
}

}  // namespace platforms
