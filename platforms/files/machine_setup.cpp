#include "platforms/files/machine_setup.hpp"

#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"

namespace platforms {

std::vector<Node> MachineSetup::nodes() const {
  const auto shared = [&](std::vector<Node> nodes) {
    return with_shared_nodes(std::move(nodes), ranks_per_node, ranks());
  };
  if (mapping == "linear") return shared(linear_mapping(nodes_filled()));
  const int count = simgrid ? static_cast<int>(simgrid->hosts.size()) : topology->nodes();
  if (mapping == "random") return shared(random_mapping(count, nodes_filled(), seed));
  if (mapping == "gray") {
    if (simgrid) throw UnsupportedSetting("mapping gray needs a hypercube, not a SimGrid platform");
    const auto node_grid = grid_of_nodes(grid, ranks_per_node);
    if (!node_grid)
      throw UnsupportedSetting("mapping gray needs nodes that divide the {} grid evenly, and ranks_per_node is {}",
                               format_shape(grid), ranks_per_node);
    return shared(gray_mapping(*topology, *node_grid));
  }
  static std::map<std::string, std::string> texts;
  if (!texts.contains(mapping)) texts[mapping] = read_text_file(mapping, "mapping file", limits::settings_file_bytes);
  return listed_mapping(texts[mapping], mapping, ranks(), count, simgrid ? simgrid->hosts : std::vector<Host>(),
                        ranks_per_node);
}

std::string MachineSetup::describe() const {
  if (!simgrid && !topology) return "real machine";
  const std::string network =
      simgrid ? fmt::format("{} ({} hosts)", simgrid->name, simgrid->hosts.size()) : topology->describe();
  return ranks_per_node == 1 ? network : fmt::format("{} with {} ranks a node", network, ranks_per_node);
}

}  // namespace platforms
