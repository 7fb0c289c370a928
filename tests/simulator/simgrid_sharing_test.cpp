#include <fmt/core.h>

#include <numeric>

#include "simulator/simgrid/kernel.hpp"
#include "simulator/simgrid/platform_machine.hpp"
#include "tests/simulator/crowds.hpp"
#include "tests/simulator/in_child.hpp"
#include "tests/support/testing.hpp"

namespace {

using namespace testing;
namespace sg = simgrid::s4u;

// Each flow also crosses a FATPIPE link, which gives it its latency and its own limit.
std::string platform_with(const Crowd& crowd) {
  std::string parts, routes;
  for (std::size_t link = 0; link < crowd.word_times.size(); ++link)
    parts += fmt::format(R"(<link id="l{}" bandwidth="{}Bps" latency="0s"/>)", link, 8.0 / crowd.word_times[link]);
  for (std::size_t at = 0; at < crowd.flows.size(); ++at) {
    const Crowd::Flow& flow = crowd.flows[at];
    parts += fmt::format(R"(<host id="h{}" speed="1f"/><host id="h{}" speed="1f"/>)", 2 * at, 2 * at + 1);
    parts += fmt::format(R"(<link id="own{}" bandwidth="{}Bps" latency="{}s" sharing_policy="FATPIPE"/>)", at,
                         8.0 / std::max(1, flow.own_word_time), flow.latency);
    routes += fmt::format(R"(<route src="h{}" dst="h{}"><link_ctn id="own{}"/>)", 2 * at, 2 * at + 1, at);
    for (const int link : flow.links) routes += fmt::format(R"(<link_ctn id="l{}"/>)", link);
    routes += "</route>";
  }
  return "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
         R"(<platform version="4.1"><zone id="z" routing="Full">)" +
         parts + routes + "</zone></platform>";
}

/// By SimGrid's own solver, on the platform that is loaded.
std::vector<double> simgrid_arrivals(const Crowd& crowd) {
  std::vector<double> arrivals(crowd.flows.size());
  for (std::size_t at = 0; at < crowd.flows.size(); ++at) {
    sg::Host *from = sg::Host::by_name(fmt::format("h{}", 2 * at)),
             *to = sg::Host::by_name(fmt::format("h{}", 2 * at + 1));
    simulator::add_actor(from, [&, at, from, to] {
      sg::this_actor::sleep_until(crowd.flows[at].start);
      sg::Comm::sendto(from, to, std::uint64_t{8} * crowd.flows[at].words);
      arrivals[at] = sg::Engine::get_clock();
    });
  }
  sg::Engine::get_instance()->run();
  return arrivals;
}

}  // namespace

TEST_CASE("random flows on a platform arrive as by SimGrid's own solver") {
  for (unsigned seed = 1000; seed < 1090; ++seed) {
    CAPTURE(seed);
    const Crowd crowd = random_crowd(seed);
    const double worst = in_child([&] {
      simulator::start_simgrid(simulator::for_timing(platforms::plain_simgrid_model()));
      sg::Engine::set_config(simulator::time_precision_option, 1e-12);
      sg::Engine::set_config(simulator::rate_precision_option, 1e-12);
      const simulator::PlatformMachine machine({platform_with(crowd)}, "crowd.xml",
                                               platforms::linear_mapping(2 * static_cast<int>(crowd.flows.size())));
      const std::vector<double> ours = arrivals_on(machine, crowd), theirs = simgrid_arrivals(crowd);
      return std::transform_reduce(ours.begin(), ours.end(), theirs.begin(), 0.0, std::ranges::max,
                                   [](double a, double b) { return std::abs(a - b) / a; });
    });
    CHECK(worst < 1e-9);
  }
}
