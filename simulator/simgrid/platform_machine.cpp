#include "simulator/simgrid/platform_machine.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <xbt/parse_units.hpp>

#include "platforms/base/errors.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"
#include "simulator/simgrid/kernel.hpp"
#include "simulator/simgrid/plain_cluster.hpp"

namespace simulator {
namespace {

bool is_wifi(const sg::Link& link) { return link.get_sharing_policy() == sg::Link::SharingPolicy::WIFI; }

// SimGrid reads platforms only from files.
void load_platform_text(const platforms::SimGridFile& file, const std::string& text, const std::string& name) {
  start_simgrid();
  // It looks for profiles in the current folder first.
  const std::filesystem::path before = std::filesystem::current_path();
  if (!file.profiles.empty()) current_path(file.folder);
  const int descriptor = memfd_create("platform", MFD_CLOEXEC);
  const std::string path = fmt::format("/proc/self/fd/{}", descriptor);
  std::ofstream(path) << text;
  try {
    sg::Engine::get_instance()->load_platform(path);
    sg::Engine::get_instance()->seal_platform();
  } catch (const std::exception& error) {
    std::string message = error.what();
    if (const auto at = message.find(path); at != std::string::npos) message.replace(at, path.size(), name);
    std::ranges::replace(message, '\n', ' ');
    throw platforms::InputError("{}: SimGrid cannot load this platform: {}", name, platforms::trim(message));
  }
  close(descriptor);
  if (!file.profiles.empty()) current_path(before);
  for (const sg::Link* link : sg::Engine::get_instance()->get_all_links())
    if (!is_wifi(*link) && !(link->get_bandwidth() > 0))
      throw platforms::InputError("{}: link {} needs a bandwidth above zero", name, link->get_name());
}

std::vector<sg::Host*> hosts_in_order(const std::string& platform_name) {
  using Named = std::pair<std::string_view, sg::Host*>;
  std::vector<Named> named;
  for (sg::Host* host : sg::Engine::get_instance()->get_all_hosts()) named.emplace_back(host->get_name(), host);
  if (named.empty()) throw platforms::InputError("{}: the platform has no hosts", platform_name);
  std::ranges::sort(named, platforms::naturally_before, &Named::first);
  std::vector<sg::Host*> hosts(named.size());
  std::ranges::transform(named, hosts.begin(), &Named::second);
  return hosts;
}

struct PlatformRoute {
  std::vector<sg::Link*> links;
  double latency = 0;
};

PlatformRoute platform_route(const sg::Host* from, const sg::Host* to) {
  PlatformRoute route;
  try {
    from->route_to(to, route.links, &route.latency);
  } catch (const std::exception&) {
    route = {};
  }
  if (route.links.empty() && route.latency == 0)
    throw platforms::UnsupportedSetting("the platform has no route from {} to {}; add one", from->get_name(),
                                        to->get_name());
  return route;
}

}  // namespace

PlatformSurvey survey_platform(const platforms::SimGridFile& file, const std::string& name) {
  const auto cluster = PlainCluster::in(file.text);
  load_platform_text(file, cluster ? cluster->text_with({0}) : file.text, name);
  PlatformSurvey survey;
  for (const sg::Host* host : hosts_in_order(name)) survey.hosts.push_back({host->get_name(), host->get_core_count()});
  for (platforms::Node node = 1; cluster && node < cluster->size(); ++node)
    survey.hosts.push_back({cluster->host_name(node), survey.hosts.front().cores});
  for (const sg::Link* link : sg::Engine::get_instance()->get_all_links())
    if (link->get_name() != "__loopback__")
      survey.links += cluster && cluster->belongs_to_a_host(link->get_name()) ? cluster->size() : 1;
  return survey;
}

PlatformMachine::PlatformMachine(const platforms::SimGridFile& file, const std::string& name,
                                 const std::vector<platforms::Node>& nodes, const platforms::Costs& given,
                                 bool is_timed_by_simgrid)
    : nodes_(nodes),
      costs_{0, 0, 0, 0, 0, 0, 0, given.word_bytes, given.eager_bytes, given.o, given.g},
      has_plain_model_(file.has_plain_model()) {
  if (is_timed_by_simgrid) start_simgrid(for_timing(file.network_options));
  const auto cluster = PlainCluster::in(file.text);
  load_platform_text(file, cluster ? cluster->text_with(nodes) : file.text, name);
  const std::vector<sg::Host*> hosts = hosts_in_order(name);
  // The names of a trimmed cluster are in the same order as its nodes.
  std::vector<platforms::Node> kept = nodes;
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  for (const platforms::Node node : nodes) {
    placed_.push_back(hosts[cluster ? std::ranges::lower_bound(kept, node) - kept.begin() : node]);
    costs_.t_flop = std::max(costs_.t_flop, 1 / placed_.back()->get_speed());
  }
  for (sg::Link* link : sg::Engine::get_instance()->get_all_links()) {
    double bandwidth = link->get_bandwidth();
    // A platform cannot say how good each station's signal is, so all get the first of the link's rates.
    if (is_wifi(*link)) {
      bandwidth = xbt_parse_get_bandwidths(name, 0, file.wifi_rates.at(link->get_name()), "link").front();
      for (const sg::Host* station : placed_) link->set_host_wifi_rate(station, 0);
    }
    ids_.emplace(link, links_.size());
    links_.push_back({link, link->get_latency(), costs_.word_bytes / bandwidth});
  }
  const auto other = std::ranges::find_if(placed_, [&](const sg::Host* host) { return host != placed_[0]; });
  if (placed_.size() == 1) return;
  const platforms::RouteCost first =
      route_cost(0, other == placed_.end() ? 1 : static_cast<Rank>(other - placed_.begin()), 0);
  costs_.t_s = first.latency;
  costs_.t_w = first.word_time;
}

double PlatformMachine::flop_time(Rank rank) const { return 1 / placed_[rank]->get_speed(); }

platforms::RouteCost PlatformMachine::route_cost(Rank from, Rank to, double /*words*/) const {
  const PlatformRoute route = platform_route(placed_[from], placed_[to]);
  platforms::RouteCost cost{.hops = static_cast<int>(route.links.size()), .latency = route.latency};
  for (const sg::Link* crossed : route.links) {
    const Link& link = links_[ids_.at(crossed)];
    cost.word_time = std::max(cost.word_time, link.word_time);
    cost.latency += link.latency - crossed->get_latency();
  }
  return cost;
}

void PlatformMachine::append_links(Rank from, Rank to, std::vector<platforms::LinkId>& links) const {
  for (const sg::Link* link : platform_route(placed_[from], placed_[to]).links) links.push_back(ids_.at(link));
}

double PlatformMachine::link_word_time(platforms::LinkId link) const {
  if (links_[link].simgrid->get_sharing_policy() == sg::Link::SharingPolicy::FATPIPE)
    return 0;  // each flow has it whole
  return links_[link].word_time;
}

std::string PlatformMachine::link_name(platforms::LinkId link) const { return links_[link].simgrid->get_name(); }

}  // namespace simulator
