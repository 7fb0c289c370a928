#include "experiments/analysis/path_account.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "experiments/analysis/congestion.hpp"

namespace experiments {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PhaseLoss, phase, contention, other)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LinkLoss, name, phase, messages, time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviationLoss, cause, time, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PathAccount, phases, links, deviations, resent_words, sentences)

namespace {

std::string worst_place(const MachineSetup& machine, const simulator::Trace& trace, platforms::Deviation cause) {
  std::map<std::pair<int, int>, double> lost;
  for (const int index : trace.critical_path)
    if (const simulator::Event& event = trace.events[index]; event.cause == cause)
      lost[{event.from, event.to}] += std::abs(event.other);
  if (lost.empty()) return "";
  const auto [from, to] = std::ranges::max_element(lost, {}, [](const auto& place) { return place.second; })->first;
  const std::vector<platforms::Node> nodes = machine.nodes();
  const auto name_of = [&](platforms::Rank rank) {
    return machine.simgrid ? machine.simgrid->hosts[nodes[rank]].name : fmt::format("node {}", nodes[rank]);
  };
  return nodes[from] == nodes[to] ? "on " + name_of(from) : fmt::format("from {} to {}", name_of(from), name_of(to));
}

}  // namespace

PathAccount account_of(const MachineSetup& machine, const Run& run) {
  const simulator::Trace& trace = run.outcome.trace;
  PathAccount account{.links = worst_links(trace, *run.machine), .sentences = run.sentences};
  for (const auto& [name, time] : run.outcome.phases) account.phases.push_back({name});
  for (const int index : trace.critical_path) {
    const simulator::Event& event = trace.events[index];
    if (event.transfers > 1) account.resent_words += (event.transfers - 1) * event.amount;
    const auto phase = std::ranges::find(account.phases, trace.frames[event.frame].name, &PhaseLoss::phase);
    if (phase == account.phases.end()) continue;
    phase->contention += event.contention;
    phase->other += event.other;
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
