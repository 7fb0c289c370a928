#include "experiments/analysis/path_account.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "experiments/analysis/coefficients.hpp"

namespace experiments {
namespace {

/// The links of a delayed message, and when its words were on them.
struct Transit {
  std::set<platforms::LinkId> links;
  double begin = 0, end = 0;
};

// A pipe is as many events as it has start-ups, and `last` is the last of them.
Transit transit_of(const simulator::Trace& trace, int last, const platforms::Machine& machine) {
  const simulator::Event& event = trace.events[last];
  Transit transit{{}, event.start, event.end};
  std::vector<platforms::LinkId> links;
  for (const simulator::Event& stretch : std::span(trace.events).subspan(last + 1 - event.startups, event.startups)) {
    const platforms::RouteCost cost = machine.route_cost(stretch.from, stretch.to, stretch.amount);
    transit.begin += cost.transfers == 1 ? cost.flow(stretch.amount).wait : machine.costs().t_s;
    machine.append_links(stretch.from, stretch.to, links);
  }
  transit.links.insert(links.begin(), links.end());
  return transit;
}

struct BusyLink {
  std::vector<std::pair<double, double>> uses;
  LinkLoss loss;

  std::ptrdiff_t messages_during(const Transit& transit) const {
    const double margin = rounding_share * transit.end;
    return std::ranges::count_if(
        uses, [&](const auto& use) { return use.first < transit.end - margin && use.second > transit.begin + margin; });
  }
};
using BusyLinks = std::map<platforms::LinkId, BusyLink>;

void blame_busiest(BusyLinks& links, const Transit& transit, double lost, std::string_view phase) {
  std::map<std::ptrdiff_t, std::vector<LinkLoss*>> by_load;
  for (const platforms::LinkId id : transit.links)
    by_load[links[id].messages_during(transit)].push_back(&links[id].loss);
  if (by_load.empty()) return;
  const auto& [messages, busiest] = *by_load.rbegin();
  for (LinkLoss* loss : busiest) {
    loss->time += lost / static_cast<double>(busiest.size());
    if (messages > loss->messages) loss->phase = phase;
    loss->messages = std::max(loss->messages, messages);
  }
}

}  // namespace

std::vector<LinkLoss> links_that_delayed(const simulator::Trace& trace, const platforms::Machine& machine) {
  const auto is_delayed = [&](int index) {
    return trace.events[index].contention > 0 && trace.events[index].startups > 0;
  };
  BusyLinks links;
  for (const int index : trace.critical_path)
    if (is_delayed(index))
      for (const platforms::LinkId id : transit_of(trace, index, machine).links) links[id];
  for (int index = 0; index < std::ssize(trace.events) && !links.empty(); ++index) {
    if (!is_delayed(index)) continue;
    const Transit transit = transit_of(trace, index, machine);
    for (const platforms::LinkId id : transit.links)
      if (const auto link = links.find(id); link != links.end())
        link->second.uses.emplace_back(transit.begin, transit.end);
  }
  for (const int index : trace.critical_path)
    if (const simulator::Event& event = trace.events[index]; is_delayed(index))
      blame_busiest(links, transit_of(trace, index, machine), event.contention, trace.frames[event.frame].name);

  std::vector<LinkLoss> worst;
  for (const auto& [id, link] : links)
    if (link.loss.time > 0) worst.emplace_back(link.loss).name = machine.link_name(id);
  std::ranges::sort(worst, {}, [](const LinkLoss& link) { return std::pair(-link.time, link.name); });
  return worst;
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PhaseLoss, phase, contention, other)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LinkLoss, name, phase, messages, time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviationLoss, cause, time, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PathAccount, phases, links, deviations, resent_words, sentences)

std::optional<std::pair<platforms::Rank, platforms::Rank>> worst_ranks(const simulator::Trace& trace,
                                                                       platforms::Deviation cause) {
  std::map<std::pair<int, int>, double> lost;
  for (const int index : trace.critical_path)
    if (const simulator::Event& event = trace.events[index]; event.cause == cause)
      lost[{event.from, event.to}] += std::abs(event.other);
  if (lost.empty()) return std::nullopt;
  return std::ranges::max_element(lost, {}, [](const auto& place) { return place.second; })->first;
}

namespace {

std::string worst_place(const MachineSetup& machine, const simulator::Trace& trace, platforms::Deviation cause) {
  const auto ranks = worst_ranks(trace, cause);
  if (!ranks) return "";
  const auto [from, to] = *ranks;
  const std::vector<platforms::Node> nodes = machine.nodes();
  const auto name_of = [&](platforms::Rank rank) {
    return machine.simgrid ? machine.simgrid->hosts[nodes[rank]].name : fmt::format("node {}", nodes[rank]);
  };
  return nodes[from] == nodes[to] ? "on " + name_of(from) : fmt::format("from {} to {}", name_of(from), name_of(to));
}

}  // namespace

PathAccount account_of(const MachineSetup& machine, const Run& run) {
  const simulator::Trace& trace = run.outcome.trace;
  PathAccount account{.links = links_that_delayed(trace, *run.machine), .sentences = run.sentences};
  constexpr std::size_t most_links = 8;
  account.links.resize(std::min(account.links.size(), most_links));
  std::map<std::string_view, std::size_t> places;
  for (const auto& [name, time] : run.outcome.phases)
    places.emplace(name, places.size()), account.phases.push_back({name});
  for (const int index : trace.critical_path) {
    const simulator::Event& event = trace.events[index];
    if (event.transfers > 1) account.resent_words += (event.transfers - 1) * event.amount;
    const auto place = places.find(trace.frames[event.frame].name);
    if (place == places.end()) continue;
    account.phases[place->second].contention += event.contention;
    account.phases[place->second].other += event.other;
  }
  for (std::size_t cause = 0; cause < platforms::deviation_names.size(); ++cause)
    if (const double time = run.outcome.deviations.seconds[cause]; time != 0)
      account.deviations.push_back({static_cast<platforms::Deviation>(cause), time,
                                    worst_place(machine, trace, static_cast<platforms::Deviation>(cause))});
  return account;
}

Json account_as_json(const PathAccount& account) { return nlohmann::json(account); }
PathAccount account_from(const Json& json) { return nlohmann::json(json).get<PathAccount>(); }

}  // namespace experiments
