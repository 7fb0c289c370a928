#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platforms/files/machine_file.hpp"
#include "platforms/model/mapping.hpp"
#include "platforms/model/regular_machine.hpp"

namespace platforms {

/// An ordinary SimGrid platform, and what a child process found in it.
struct SimGridPlatform {
  std::string name;
  SimGridFile file;
  std::vector<Host> hosts;
  std::size_t links = 0;
  /// The costs that formulas use for ranks on these hosts, with the word of `given`.
  Costs (*costs_of)(const SimGridPlatform&, const std::vector<Node>& hosts, Costs given) = nullptr;
  /// Whether a message between two ranks of the first host takes a link of the route to the second.
  bool (*loops_through_network)(const SimGridPlatform&, Node, Node) = nullptr;
};

/// A machine fitted to the processors that a run uses. It starts no engine.
struct MachineSetup {
  Costs costs;
  NetworkKind network = NetworkKind::contended;
  bool all_ports = false;

  /// A simulated machine has either a topology or a SimGrid platform. A real one has neither.
  std::optional<Topology> topology;
  Switching switching = Switching::cut_through;
  SlowParts slow;
  /// Those in use.
  Tables tables;
  /// For MPI's collectives.
  std::vector<MethodRule> methods;
  std::shared_ptr<const SimGridPlatform> simgrid;

  /// The ranks are numbered row-major over it.
  Shape grid;
  int ranks_per_node = 1;
  /// A name or a file.
  std::string mapping = "linear";
  /// Relative standard deviation of compute times.
  double noise = 0;
  /// For the random mapping, noise and generated matrices.
  std::uint64_t seed = 1;

  bool shares_links() const { return network != NetworkKind::ideal; }
  std::string_view network_name() const { return network_names[static_cast<std::size_t>(network)]; }
  int ranks() const { return node_count(grid); }
  /// How many nodes a mapping that is no file fills.
  int nodes_filled() const { return (ranks() + ranks_per_node - 1) / ranks_per_node; }
  bool has_mapping_file() const { return !find_name(mapping, mapping_names); }
  /// Of every rank.
  std::vector<Node> nodes() const;
  /// Needs a topology.
  RegularMachine regular() const { return {*topology, costs, switching, slow, nodes(), tables}; }
  /// Such as `8x8 torus2d`.
  std::string describe() const;
};

}  // namespace platforms
