#include "platforms/files/machine_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

namespace platforms {
namespace {

Shape without_sides_of_one(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

// Both are numbered row by row, so every side must match but the grid's first, which may end early.
bool lies_along(const Shape& grid, const Shape& machine) {
  const Shape wanted = without_sides_of_one(grid), sides = without_sides_of_one(machine);
  if (wanted.empty()) return true;
  if (wanted.size() > sides.size()) return false;
  const auto first = sides.end() - std::ssize(wanted);
  return wanted[0] <= *first && std::equal(wanted.begin() + 1, wanted.end(), first + 1);
}

std::optional<std::string> grid_across_axes(const MachineSetup& machine) {
  const Topology& topology = *machine.topology;
  const bool distance_costs =
      machine.shares_links() || machine.costs.t_h > 0 || machine.switching != Switching::cut_through;
  if (!topology.wiring().has_axes() || machine.mapping != "linear" || !distance_costs) return std::nullopt;
  const auto node_grid = grid_of_nodes(machine.grid, machine.ranks_per_node);
  if (!node_grid || lies_along(*node_grid, topology.shape())) return std::nullopt;

  Shape shape = without_sides_of_one(*node_grid);
  const bool needs_more_axes = shape.size() > topology.shape().size() && topology.name().ends_with('d');
  if (shape.size() < topology.shape().size()) shape.insert(shape.begin(), topology.shape().size() - shape.size(), 1);
  return fmt::format(
      "the {} grid does not lie along the axes of the {}, so its neighbours may be far apart; with {}--shape {} it "
      "would",
      format_shape(machine.grid), machine.describe(),
      needs_more_axes ? fmt::format("--topology {} ", topology.name().substr(0, topology.name().size() - 2)) : "",
      format_shape(shape));
}

std::optional<std::string> host_without_loopback(const MachineSetup& machine) {
  const SimGridPlatform& platform = *machine.simgrid;
  if (machine.ranks_per_node == 1 || platform.hosts.size() == 1) return std::nullopt;
  std::set<Node> seen;
  for (const Node host : machine.nodes()) {
    if (seen.insert(host).second) continue;
    if (!platform.loops_through_network(platform, host, host == 0 ? 1 : 0)) break;
    return fmt::format(
        "on {}, ranks of one host talk to each other through its network card; give the <cluster> a loopback_bw and a "
        "loopback_lat",
        platform.name);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> placement_notice(const MachineSetup& machine, const MachineRequest& request) {
  if (machine.simgrid) return host_without_loopback(machine);
  return request.grid_is_known ? grid_across_axes(machine) : std::nullopt;
}

}  // namespace platforms
