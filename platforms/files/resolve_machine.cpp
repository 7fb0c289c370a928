#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/files/machine_settings.hpp"

namespace platforms {
namespace {

constexpr std::array<std::pair<std::string_view, double Costs::*>, 4> formula_costs{
    {{"t_s", &Costs::t_s}, {"t_w", &Costs::t_w}, {"t_h", &Costs::t_h}, {"t_flop", &Costs::t_flop}}};

double seconds_in(const Value& cost, double word_bytes) {
  const auto* rate = std::get_if<ByteRate>(&cost);
  return rate ? rate->word_time(word_bytes) : nominal_number(cost).value_or(NAN);
}

class MachineResolver {
 public:
  MachineResolver(SettingReader& settings, const PlatformFile& platform, const MachineRequest& request)
      : settings_(settings), platform_(platform), request_(request) {}

  MachineSetup resolve() && {
    machine_.grid = request_.grid;
    machine_.seed = static_cast<std::uint64_t>(number("seed"));
    machine_.all_ports = settings_.text("ports") == "all";
    if (settings_.take("platform")) settings_.depends_on(platform_.path);
    if (request_.is_real) {
      real_machine();
      return std::move(machine_);
    }
    choose_network();
    machine_.noise = number("noise");
    machine_.costs.word_bytes = number("word_bytes");
    take_small_sends();
    machine_.methods = platform_.parts.methods;
    machine_.ranks_per_node = static_cast<int>(number("ranks_per_node"));
    machine_.mapping = *settings_.text("mapping");
    if (machine_.has_mapping_file()) settings_.depends_on(machine_.mapping);
    platform_.simgrid ? simgrid_platform() : regular_machine();
    if (const auto notice = placement_notice(machine_, request_)) settings_.notice(*notice);
    return std::move(machine_);
  }

 private:
  double number(std::string_view name) { return *settings_.number(name); }
  bool is_stated(std::string_view name) const { return settings_.is_given(name) || platform_.settings.contains(name); }

  // A record holds the costs that were worked out for it, and must be able to run again.
  bool is_given_other_than(std::string_view name, double cost) {
    return settings_.is_given(name) && !(std::abs(number(name) - cost) <= 1e-12 * cost);
  }

  void take_formula_costs() {
    for (const auto& [name, cost] : formula_costs) machine_.costs.*cost = number(name);
  }

  // A program's parameter may have taken the name.
  std::optional<double> cost_unless_parameter(std::string_view name) {
    return settings_.is_cost(name) ? settings_.number(name) : std::nullopt;
  }

  void take_small_sends() {
    Costs& costs = machine_.costs;
    costs.o = cost_unless_parameter("o").value_or(0);
    costs.g = cost_unless_parameter("g").value_or(0);
    if (costs.o > 0) settings_.assume("eager_bytes", usual_eager_bytes);
    costs.eager_bytes = number("eager_bytes");
    if (costs.o > 0 && costs.eager_bytes == 0) {
      if (settings_.is_given("o")) throw UnsupportedSetting("o applies to eager sends, and eager_bytes is 0");
      settings_.resolved("o", costs.o = 0);
    }
    if (costs.o > 0 && !is_stated("eager_bytes"))
      settings_.notice(fmt::format("o applies to eager sends, so those of up to {} are eager; eager_bytes changes that",
                                   format_bytes(usual_eager_bytes)));
  }

  void choose_network() {
    const SimGridFile* file = platform_.simgrid ? &platform_.simgrid->file : nullptr;
    const bool needs_simgrid = file && (!file->profiles.empty() || !file->wifi_rates.empty());
    if (needs_simgrid) settings_.assume("network", std::string("simgrid"));
    machine_.network = *settings_.choice<NetworkKind>("network");
    if (machine_.network != NetworkKind::simgrid) {
      if (needs_simgrid)
        throw UnsupportedSetting("{} has {}, which only the network simgrid can time", platform_.simgrid->name,
                                 file->profiles.empty() ? "Wi-Fi" : "a profile");
    } else if (request_.streams || settings_.text("switching") != "cut-through") {
      throw UnsupportedSetting("the network simgrid cannot express {}; use the network contended",
                               request_.streams ? "broadcast pipe" : "switching store-and-forward");
    }
  }

  void real_machine() {
    if (platform_.simgrid) throw UnsupportedSetting("engine mpi runs on the real machine, not on a SimGrid platform");
    if (platform_.settings.contains("word_bytes") && number("word_bytes") != bytes_per_word)
      throw UnsupportedSetting("engine mpi sends words of 8 bytes, unlike this machine file; add --word-bytes 8");
    take_formula_costs();
    if (!settings_.is_given("platform") && !settings_.is_given("t_flop"))
      settings_.notice(
          "formulas, speedup and efficiency use the default t_flop, which is not this machine's; run meshmul calibrate "
          "and give its file as --platform");
    for (const Setting& setting : machine_settings())
      settings_.leave_out({setting.name}, "engine mpi runs on the real machine");
  }

  void regular_machine() {
    take_formula_costs();
    fit_topology();
    place_ranks();
    take_node_costs();
    machine_.costs.link_t_w = cost_unless_parameter("link_t_w");
    take_tables();
    SlowParts& slow = machine_.slow = {platform_.parts.node_t_flop};
    for (const auto& [link, t_w] : platform_.parts.link_t_w)
      slow.t_w[link] = seconds_in(t_w, machine_.costs.word_bytes);
    slow.check_against(*machine_.topology);
  }

  void fit_topology() {
    const std::string name = settings_.text("topology")
                                 .value_or(request_.axes == 1   ? "ring"
                                           : request_.axes == 3 ? "mesh3d"
                                                                : "torus2d");
    const bool is_fat_tree = name == "fat-tree";
    if (!is_fat_tree) settings_.leave_out({"oversubscription"}, "it applies to the topology fat-tree");
    const auto given = settings_.text("shape");
    const Shape node_grid =
        grid_of_nodes(machine_.grid, machine_.ranks_per_node)
            .value_or(squarest_shape(machine_.nodes_filled(), static_cast<int>(machine_.grid.size())));
    const Topology& topology = machine_.topology.emplace(
        name, given ? parse_shape(*given, "shape") : Topology::holding(name, node_grid).shape(),
        is_fat_tree ? number("oversubscription") : 1);
    if (!machine_.has_mapping_file() && topology.nodes() < machine_.nodes_filled())
      throw too_small("lower p or give a larger shape");
    settings_.resolved("topology", std::string(topology.name()));
    settings_.resolved("shape", format_shape(topology.shape()));

    machine_.switching = *settings_.choice<Switching>("switching");
    if (machine_.switching == Switching::cut_through) return;
    if (request_.streams)
      throw UnsupportedSetting(
          "broadcast pipe streams words through the nodes, which store-and-forward switching cannot");
    if (is_fat_tree)
      throw UnsupportedSetting(
          "switching store-and-forward needs single cables, and a fat-tree's uplinks count as one");
  }

  UnsupportedSetting too_small(std::string_view advice) const {
    // NOLINTNEXTLINE(modernize-return-braced-init-list): the constructor is explicit
    return UnsupportedSetting("the machine, {}, is too small for p = {}; {}", machine_.describe(), request_.processors,
                              advice);
  }

  // Where nothing else says how many ranks a node holds, a mapping file does.
  void place_ranks() {
    if (!machine_.has_mapping_file()) {
      if (machine_.mapping == "gray") std::ignore = machine_.nodes();
      return;
    }
    const bool is_limited = is_stated("ranks_per_node");
    if (!is_limited) machine_.ranks_per_node = limits::processors;
    std::map<Node, int> load;
    int most = 1;
    for (const Node node : machine_.nodes()) most = std::max(most, ++load[node]);
    if (!is_limited) settings_.resolved("ranks_per_node", static_cast<double>(machine_.ranks_per_node = most));
    if (most > machine_.ranks_per_node)
      throw UnsupportedSetting("{} gives a host {} ranks, but ranks_per_node is {}", machine_.mapping, most,
                               machine_.ranks_per_node);
  }

  void take_node_costs() {
    Costs& costs = machine_.costs;
    costs.memory_t_w = number("memory_t_w");
    if (machine_.ranks_per_node == 1)
      return settings_.leave_out({"node_t_s", "node_t_w"}, "each node has one rank; raise ranks_per_node");
    settings_.assume("node_t_s", costs.t_s);
    settings_.assume("node_t_w", costs.t_w);
    costs.node_t_s = number("node_t_s");
    costs.node_t_w = number("node_t_w");
    for (const std::string_view name : {"t_s", "t_w"})
      if (!is_stated(fmt::format("node_{}", name)))
        settings_.notice(fmt::format("ranks share nodes, and node_{0} is not given, so it is the network's {0}", name));
    settings_.notice("formulas use t_s and t_w, the costs between nodes, for messages within a node too");
  }

  void take_tables() {
    const Tables& measured = platform_.parts.tables;
    if (measured.empty()) return settings_.leave_out({"tables"}, "the machine has no measured tables");
    const std::string which = *settings_.text("tables");
    Tables& used = machine_.tables;
    if (which == "all" || which == "messages") {
      used.messages = measured.messages;
      if (machine_.ranks_per_node > 1) {
        used.node_messages = measured.node_messages;
        used.loaded_node = measured.loaded_node;
      }
    }
    if (which == "all" || which == "products") used.products = measured.products;

    if (request_.streams && !used.loaded_node.times.empty())
      throw UnsupportedSetting(
          "broadcast pipe is not made of messages, so a loaded node cannot time it; choose another, or add --tables "
          "products");
    take_message_table(used.messages, "", machine_.costs.t_w);
    take_message_table(used.node_messages, "node_", machine_.costs.node_t_w);
    if (!used.products.empty()) refuse_other_cost("t_flop", "products", "messages");
    const Costs& costs = machine_.costs;
    if (!used.products.empty() && costs.t_flop == 0)
      throw InputError("t_flop is 0 beside a table of products; leave it out of {}", platform_.path.string());
    if (!used.empty())
      settings_.notice(fmt::format("times come from measured tables; formulas use t_s = {}, t_w = {} and t_flop = {}",
                                   format_seconds(costs.t_s), format_seconds(costs.t_w), format_seconds(costs.t_flop)));
  }

  void take_message_table(MessageTable& table, const std::string& prefix, double t_w) {
    if (table.empty()) return;
    refuse_other_cost(prefix + "t_s", prefix + "messages", "products");
    if (table.tells_rate())
      refuse_other_cost(prefix + "t_w", prefix + "messages", "products");
    else
      table.extend(t_w / machine_.costs.word_bytes, is_stated(prefix + "t_w"));
  }

  // Such a flag would change the formulas and leave the time as it is.
  void refuse_other_cost(std::string_view name, std::string_view table, std::string_view other_tables) {
    if (is_given_other_than(name, seconds_in(platform_.settings.find(name)->second, machine_.costs.word_bytes)))
      throw UnusedSetting(name, fmt::format("the machine's table of {} gives these times; add --tables {} or none",
                                            table, other_tables));
  }

  void simgrid_platform() {
    const SimGridPlatform& simgrid = *(machine_.simgrid = platform_.simgrid);
    const std::string own = fmt::format("the SimGrid platform {} has its own hosts and links", simgrid.name);
    for (const std::string_view name : {"topology", "shape"})
      if (settings_.is_given(name)) throw UnusedSetting(name, own);
    settings_.leave_out({"node_t_s", "node_t_w", "memory_t_w", "link_t_w", "oversubscription", "tables"}, own);
    if (settings_.text("switching") != "cut-through")
      throw UnusedSetting("switching", fmt::format("the SimGrid platform {} is cut-through", simgrid.name));
    if (request_.streams)
      throw UnsupportedSetting("broadcast pipe needs a topology, which the SimGrid platform {} is not", simgrid.name);
    if (!machine_.has_mapping_file() && std::ssize(simgrid.hosts) < machine_.nodes_filled())
      throw too_small("lower p, or use a host's cores through ranks_per_node or a mapping file");
    place_ranks();
    const std::vector<Node> hosts = machine_.nodes();
    if (!machine_.has_mapping_file()) check_cores(hosts);

    const Costs& costs = machine_.costs = simgrid.costs_of(simgrid, hosts, machine_.costs);
    for (const auto& [name, cost] : formula_costs) {
      if (is_given_other_than(name, costs.*cost)) throw UnusedSetting(name, own);
      settings_.take(name);
      settings_.resolved(name, costs.*cost);
    }
    announce_platform();
  }

  void check_cores(const std::vector<Node>& hosts) const {
    for (int first = 0; first < machine_.ranks(); first += machine_.ranks_per_node) {
      const Host& host = machine_.simgrid->hosts[hosts[first]];
      if (host.cores < std::min(machine_.ranks_per_node, machine_.ranks() - first))
        throw UnsupportedSetting("ranks_per_node is {}, but host {} has core=\"{}\"", machine_.ranks_per_node,
                                 host.name, host.cores);
    }
  }

  void announce_platform() {
    const SimGridPlatform& simgrid = *machine_.simgrid;
    const Costs& costs = machine_.costs;
    if (machine_.ranks() > 1)
      settings_.notice(fmt::format(
          "on {}, formulas use t_s = {} and t_w = {} from the route between the first two hosts used, and t_flop = {} "
          "from the slowest",
          simgrid.name, format_seconds(costs.t_s), format_seconds(costs.t_w), format_seconds(costs.t_flop)));
    else
      settings_.notice(fmt::format("on {}, one rank sends no messages, and formulas use t_flop = {} from its host",
                                   simgrid.name, format_seconds(costs.t_flop)));
    if (machine_.shares_links())
      settings_.notice(fmt::format(
          "{} keeps SimGrid's latency-weighted sharing: on a shared link, a shorter route gets more", simgrid.name));
    SimGridConfig ignored = simgrid.file.other_options;
    if (machine_.network == NetworkKind::simgrid)
      take_network_model(simgrid);
    else if (!simgrid.file.has_plain_model())
      ignored.insert(simgrid.file.network_options.begin(), simgrid.file.network_options.end());
    std::vector<std::string> options;
    for (const auto& [name, value] : ignored) options.push_back(fmt::format("{}={}", name, value));
    if (!options.empty())
      settings_.notice(fmt::format("the <config> block of {} is overridden{}: {}", simgrid.name,
                                   machine_.network == NetworkKind::simgrid ? " where it is not about the network"
                                                                            : ", except with --network simgrid",
                                   fmt::join(options, ", ")));
  }

  void take_network_model(const SimGridPlatform& simgrid) {
    constexpr std::array<std::string_view, 4> models{"CM02", "LV08", "SMPI", "IB"};
    const SimGridFile& file = simgrid.file;
    if (const auto model = file.network_options.find("network/model");
        model != file.network_options.end() && std::ranges::count(models, model->second) == 0)
      throw UnsupportedSetting("{} asks for network/model={}, and the network simgrid has only {}", simgrid.name,
                               model->second, fmt::join(models, ", "));
    for (const std::filesystem::path& profile : file.profiles) settings_.depends_on(profile);
    if (!file.has_plain_model())
      settings_.notice(
          fmt::format("SimGrid times the messages with {}. What that adds to the formulas' costs is the "
                      "departure network_model, which includes the time lost on shared links",
                      file.describe_model()));
  }

  SettingReader& settings_;
  const PlatformFile& platform_;
  const MachineRequest& request_;
  MachineSetup machine_;
};

}  // namespace

std::optional<int> processors_of_machine(SettingReader& settings, const PlatformFile& platform) {
  const bool has_shape = settings.is_given("shape") || platform.settings.contains("shape");
  if (!has_shape && !platform.simgrid) return std::nullopt;
  const double nodes = has_shape ? node_count(parse_shape(*settings.text("shape"), "shape"))
                                 : static_cast<double>(platform.simgrid->hosts.size());
  return checked_count(nodes * *settings.number("ranks_per_node"), 1, limits::processors,
                       "the number of ranks on the whole machine");
}

MachineSetup resolve_machine(SettingReader& settings, const PlatformFile& platform, const MachineRequest& request) {
  return MachineResolver(settings, platform, request).resolve();
}

}  // namespace platforms
