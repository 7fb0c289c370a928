#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "experiments/analysis/path_account.hpp"
#include "experiments/report/drawings.hpp"

namespace experiments {
namespace {

using platforms::LinkId;

constexpr std::size_t most_links_drawn = 25'000;
constexpr int most_ranks_named = 256, most_traffic_groups = 128;

std::map<LinkId, Load> loads_on_links(const platforms::Machine& machine, const Traffic& traffic) {
  std::map<LinkId, Load> loads;
  std::vector<LinkId> route;
  for (const auto& [ranks, load] : traffic) {
    route.clear();
    machine.append_links(ranks.first, ranks.second, route);
    for (const LinkId link : route) loads[link].add(load);
  }
  return loads;
}

Json topology_for_page(const MachineSetup& setup, const std::set<platforms::Node>& switches) {
  Json topology{{"shape", setup.topology->shape()},
                {"nodes", setup.ranks() <= most_ranks_named ? setup.nodes() : std::vector<platforms::Node>()},
                {"switches", Json::array()},
                {"slow_nodes", Json::array()},
                {"slow_links", Json::array()}};
  for (const platforms::Node node : switches) topology["switches"].push_back({node, platforms::node_name(node)});
  for (const auto& [node, cost] : setup.slow.t_flop) topology["slow_nodes"].push_back(node);
  for (const auto& [link, cost] : setup.slow.t_w) topology["slow_links"].push_back({link.from, link.to});
  return topology;
}

}  // namespace

Traffic traffic_of(const simulator::Trace& trace) {
  Traffic traffic;
  for (const simulator::Event& event : trace.events)
    if (event.is_message()) traffic[{event.from, event.to}].add({event.amount, 1, event.contention});
  return traffic;
}

Json senders_and_receivers(const Traffic& traffic, int processors) {
  const int group = (processors + most_traffic_groups - 1) / most_traffic_groups;
  Traffic grouped;
  for (const auto& [ranks, load] : traffic)
    grouped[{ranks.first / group * group, ranks.second / group * group}].add(load);
  Json pairs = Json::array();
  for (const auto& [ranks, load] : grouped) pairs.push_back({ranks.first, ranks.second, load.words, load.messages});
  return {{"processors", processors}, {"group", group}, {"pairs", std::move(pairs)}};
}

Json link_loads_of(const MachineSetup& setup, const Run& run, const Traffic& traffic) {
  const platforms::Machine& machine = *run.machine;
  const std::map<LinkId, Load> loads = loads_on_links(machine, traffic);
  std::vector<std::pair<LinkId, Load>> busiest(loads.begin(), loads.end());
  std::ranges::stable_sort(busiest, std::greater(), [](const auto& link) { return link.second.words; });
  // The links that the explanation names come first, in its order.
  const std::vector<LinkLoss> losses = links_that_delayed(run.outcome.trace, machine);
  std::map<std::string, std::size_t> named;
  for (const LinkLoss& loss : losses) named.emplace(loss.name, named.size());
  std::map<LinkId, std::size_t> places;
  for (const auto& [id, load] : loads)
    if (const auto place = load.delay > 0 ? named.find(machine.link_name(id)) : named.end(); place != named.end())
      places[id] = place->second;
  const auto place_of = [&](LinkId id) { return places.contains(id) ? places.at(id) : losses.size(); };
  std::ranges::stable_sort(busiest, {}, [&](const auto& link) { return place_of(link.first); });
  busiest.resize(std::min(busiest.size(), most_links_drawn));

  const auto regular = setup.topology ? std::optional(setup.regular()) : std::nullopt;
  std::set<platforms::Node> switches;
  Json links = Json::array();
  for (const auto& [id, load] : busiest) {
    links.push_back({machine.link_name(id), load.words, load.messages, load.delay,
                     load.words * machine.link_word_time(id), places.contains(id) ? losses[places.at(id)].time : 0});
    const auto [from, to] = regular ? regular->link_ends(id) : platforms::Link{};
    if (from != to) links.back().push_back({from, to});
    for (const platforms::Node end : {from, to})
      if (end < 0) switches.insert(end);
  }
  Json drawing{{"name", setup.describe()}, {"used", loads.size()}, {"links", std::move(links)}};
  if (regular) drawing["topology"] = topology_for_page(setup, switches);
  return drawing;
}

}  // namespace experiments
