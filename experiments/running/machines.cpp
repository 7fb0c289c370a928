#include "experiments/running/machines.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "experiments/system/child.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/resources.hpp"
#include "platforms/base/errors.hpp"
#include "simulator/collectives/table.hpp"
#include "simulator/simgrid/platform_machine.hpp"

namespace experiments {
namespace {

using platforms::SimGridPlatform;

// In a child, since loading starts SimGrid, and SimGrid aborts on some mistakes.
Json ask_simgrid(const SimGridPlatform& platform, const std::function<Json()>& question) {
  try {
    return unpacked(in_child([&] { return packed(question()); }));
  } catch (const platforms::RunFailure& failure) {
    throw platforms::InputError("{}: SimGrid cannot use this platform: {}", platform.name, failure.what());
  }
}

platforms::Costs costs_on_platform(const SimGridPlatform& platform, const std::vector<platforms::Node>& hosts,
                                   platforms::Costs costs) {
  static std::map<std::tuple<std::string, std::vector<platforms::Node>, double>, Json> known;
  Json& found = known[{platform.name, hosts, costs.word_bytes}];
  if (found.is_null())
    found = ask_simgrid(platform, [&] {
      const simulator::PlatformMachine placed(platform.file, platform.name, hosts, costs);
      return Json{placed.costs().t_s, placed.costs().t_w, placed.costs().t_h, placed.costs().t_flop};
    });
  std::tie(costs.t_s, costs.t_w, costs.t_h, costs.t_flop) = found.get<std::tuple<double, double, double, double>>();
  return costs;
}

bool loops_through_network(const SimGridPlatform& platform, platforms::Node host, platforms::Node other) {
  static std::map<std::tuple<std::string, platforms::Node, platforms::Node>, Json> known;
  Json& found = known[{platform.name, host, other}];
  if (found.is_null())
    found = ask_simgrid(platform, [&]() -> Json {
      try {
        const simulator::PlatformMachine placed(platform.file, platform.name, {host, host, other});
        const std::vector<std::string> inside = placed.link_names(0, 1), outside = placed.link_names(0, 2);
        return std::ranges::find_first_of(inside, outside) != inside.end();
      } catch (const platforms::UnsupportedSetting&) {
        return false;  // a run says so itself if it needs the missing route
      }
    });
  return found;
}

// Where the routes are too many to ask, or do not tell, a message may be free.
platforms::Costs least_costs_on_platform(const MachineSetup& setup) {
  constexpr int most_ranks_to_pair = 256;
  const Json found = ask_simgrid(*setup.simgrid, [&] {
    const simulator::PlatformMachine placed(setup.simgrid->file, setup.simgrid->name, setup.nodes(), setup.costs);
    const int paired = may_beat_ideal_network(setup) || setup.ranks() > most_ranks_to_pair ? 0 : setup.ranks();
    double t_s = paired > 0 ? setup.costs.t_s : 0, t_w = paired > 0 ? setup.costs.t_w : 0, t_flop = HUGE_VAL;
    for (int from = 0; from < setup.ranks(); ++from) {
      t_flop = std::min(t_flop, placed.flop_time(from));
      for (int to = 0; to < paired; ++to) try {
          if (to == from) continue;
          const platforms::RouteCost route = placed.route_cost(from, to, 0);
          t_s = std::min(t_s, route.latency);
          t_w = std::min(t_w, route.word_time);
        } catch (const platforms::UnsupportedSetting&) {
          continue;  // no run takes a route that is missing
        }
    }
    return Json{t_s, t_w, t_flop};
  });
  platforms::Costs least = setup.costs;
  std::tie(least.t_s, least.t_w, least.t_flop) = found.get<std::tuple<double, double, double>>();
  return least;
}

// The factor is log-normal with mean 1, and a normal number that is made from 53 random bits is above -8.6.
double least_noise_factor(double deviation) {
  const double variance = std::log1p(deviation * deviation);
  return std::exp(-8.6 * std::sqrt(variance) - variance / 2);
}

std::shared_ptr<const SimGridPlatform> probe_platform(const std::string& name, platforms::SimGridFile file) {
  SimGridPlatform platform{name, std::move(file)};
  const Json found = ask_simgrid(platform, [&] {
    const simulator::PlatformSurvey survey = simulator::survey_platform(platform.file, name);
    Json hosts = Json::array();
    for (const platforms::Host& host : survey.hosts) hosts.push_back({host.name, host.cores});
    return Json{{"hosts", std::move(hosts)}, {"links", survey.links}};
  });
  for (const Json& host : found["hosts"]) platform.hosts.push_back({host[0], host[1]});
  platform.links = found["links"];
  platform.costs_of = costs_on_platform;
  platform.loops_through_network = loops_through_network;
  return std::make_shared<SimGridPlatform>(std::move(platform));
}

PlatformFile load_platform_file(const std::string& name) {
  PlatformFile platform{file_or_shipped(name, "machines", "machine")};
  auto contents = platforms::read_machine_file(platform.path);
  if (auto* simgrid = std::get_if<platforms::SimGridFile>(&contents)) {
    platform.simgrid = probe_platform(name, std::move(*simgrid));
    return platform;
  }
  const auto& machine = std::get<platforms::MachineFile>(contents);
  platform.parts = machine.parts;
  try {
    for (const auto& [key, text] : machine.settings) {
      if (is_parameter(setting_named(key)))
        throw platforms::InputError("this machine has the cost {}, so give your parameter another name", key);
      platform.settings[key] = parse_value(setting_named(key), text);
    }
    std::ignore = simulator::collectives::Choices(machine.parts.methods);
  } catch (const platforms::InputError& error) {
    throw platforms::InputError("{}: {}", platform.path.string(), error.what());
  }
  return platform;
}

}  // namespace

const PlatformFile& platform_file_of(const Given& given) {
  static std::map<std::string, PlatformFile> files{{"", {}}};
  const std::string name = given.contains("platform") ? std::get<std::string>(given.at("platform")) : "";
  if (!files.contains(name)) files.emplace(name, load_platform_file(name));
  return files.at(name);
}

platforms::Costs least_costs_of(const MachineSetup& setup) {
  platforms::Costs least = setup.simgrid ? least_costs_on_platform(setup) : setup.regular().least_costs();
  least.t_flop *= least_noise_factor(setup.noise);
  return least;
}

bool may_beat_ideal_network(const MachineSetup& setup) {
  return setup.network == platforms::NetworkKind::simgrid && setup.simgrid && !setup.simgrid->file.has_plain_model();
}

std::shared_ptr<const platforms::Machine> load_machine(const MachineSetup& setup) {
  if (!setup.simgrid) return std::make_shared<platforms::RegularMachine>(setup.regular());
  return std::make_shared<simulator::PlatformMachine>(setup.simgrid->file, setup.simgrid->name, setup.nodes(),
                                                      setup.costs, setup.network == platforms::NetworkKind::simgrid);
}

}  // namespace experiments
