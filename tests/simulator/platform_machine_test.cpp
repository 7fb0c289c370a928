#include <fmt/core.h>

#include "simulator/simgrid/plain_cluster.hpp"
#include "tests/simulator/programs.hpp"

namespace {

using namespace testing;

std::string platform_of(const std::string& body) {
  return "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
         "<platform version=\"4.1\">" +
         body + "</platform>";
}

// A word takes 1 s on `shared`. Both routes to c cross it, and that from b has three times the latency.
const std::string fork_of_three = platform_of(R"(<zone id="z" routing="Full">
  <host id="a" speed="1f"/><host id="b" speed="2f"/><host id="c" speed="4f"/>
  <link id="shared" bandwidth="8Bps" latency="10s"/><link id="far" bandwidth="80Bps" latency="20s"/>
  <route src="a" dst="c"><link_ctn id="shared"/></route>
  <route src="b" dst="c"><link_ctn id="far"/><link_ctn id="shared"/></route></zone>)");

Figures run_on(const std::string& text, const std::vector<int>& nodes, const Program& program,
               platforms::NetworkKind network = contended) {
  return in_child([&] {
    const auto ranks = static_cast<int>(nodes.size());
    const simulator::PlatformMachine machine({text}, "mine.xml", nodes);
    return Figures(simulate(machine, {ranks, in_one_phase(program), network, true}));
  });
}

std::string refusal_of(const std::string& text, const std::vector<int>& nodes) {
  return error_of<std::runtime_error>([&] { run_on(text, nodes, deliver({{0, 1, 1}})); });
}

}  // namespace

TEST_CASE("a SimGrid platform keeps its own speeds, latencies and bandwidths") {
  for (const auto network : {ideal, contended}) {
    const Program program = [](Processor& self) {
      compute(self, 100);
      deliver({{2, 1, 7}})(self);
    };
    const Figures result = run_on(
        fork_of_three, {0, 2, 1},
        [&](Processor& self) {
          if (self.rank() > 0) program(self);
        },
        network);
    CHECK(close(result.time, 50 + 30 + 7));
    CHECK(result.path.contention == 0);
    // The formulas' costs are those of the slowest host and the first route: 1 s a flop and 10 s a message.
    CHECK(close(result.path.other, -50 + 20));
    CHECK_FALSE(result.uniform);
  }
}

TEST_CASE("its links are shared in inverse proportion to latency") {
  // From 30 s on, a has 60 words left and gets three quarters of the link.
  const Figures result = run_on(fork_of_three, {2, 0, 1}, [](Processor& self) {
    deliver({{1, 0, 80}, {2, 0, 100}})(self);
    if (self.rank() == 1) compute(self, 1000);
  });
  CHECK(close(result.time, 30 + 80 + 1000));
}

TEST_CASE("a flow shares all its links, also when it begins together with another on the first of them") {
  const std::string line = platform_of(R"(<zone id="z" routing="Full">
    <host id="a" speed="1f"/><host id="b" speed="1f"/><host id="c" speed="1f"/><host id="d" speed="1f"/>
    <link id="first" bandwidth="8Bps" latency="10s"/><link id="second" bandwidth="8Bps" latency="0s"/>
    <link id="own" bandwidth="8Bps" latency="10s"/>
    <route src="a" dst="b"><link_ctn id="first"/></route>
    <route src="c" dst="b"><link_ctn id="first"/><link_ctn id="second"/></route>
    <route src="d" dst="b"><link_ctn id="own"/><link_ctn id="second"/></route></zone>)");
  // At 30 s the words of a and c set out. Those of c share `second` with d's, of which 80 are left.
  for (const std::vector<int>& nodes : {std::vector{0, 1, 2, 3}, {2, 1, 0, 3}}) {
    const Figures result = run_on(line, nodes, [](Processor& self) {
      if (self.rank() % 2 == 0) compute(self, 20);
      deliver({{0, 1, 40}, {2, 1, 40}, {3, 1, 100}})(self);
    });
    CHECK(close(result.time, 30 + 40 + 80));
  }
}

TEST_CASE("a cluster's hosts are in natural order, and its times are exact at any scale") {
  for (const double unit : {1e-12, 1e-6, 1e3}) {
    const std::string cluster = platform_of(fmt::format(
        R"(<cluster id="c" prefix="n" suffix="" radical="0-11" speed="1Gf" bw="{}Bps" lat="{}s"/>)", 8 / unit, unit));
    CHECK(in_child([&] { return simulator::survey_platform({cluster}, "").hosts[2].name == "n2"; }));
    CHECK(close(run_on(cluster, {0, 1, 2}, deliver({{0, 1, 30}, {0, 2, 10}})).time, (2 + 40) * unit));
  }
}

TEST_CASE("a plain cluster, of which only the hosts in use are made, is as the whole") {
  const std::string cluster = R"(<cluster id="c" prefix="n" suffix=".x" radical="90-110,7,3-4" core="2" speed="1f"
    bw="8Bps" lat="1s" bb_bw="12Bps" bb_lat="2s" loopback_bw="80Bps" loopback_lat="1s" limiter_link="100Bps"/>)";
  const std::string plain = platform_of(R"(<zone id="z" routing="Full">)" + cluster + "</zone>");
  const std::string whole =
      platform_of(R"(<zone id="z" routing="Full"><prop id="a" value="b"/>)" + cluster + "</zone>");
  REQUIRE(simulator::PlainCluster::in(plain));
  REQUIRE_FALSE(simulator::PlainCluster::in(whole));

  const std::vector nodes{13, 2, 2, 23, 0, 12};
  const auto names_in = [&](const std::string& text) {
    const auto surveyed = in_child([&] {
      const simulator::PlatformSurvey survey = simulator::survey_platform({text}, "");
      std::string names = std::to_string(survey.links);
      for (const platforms::Host& host : survey.hosts) names += fmt::format(" {}:{}", host.name, host.cores);
      return std::hash<std::string>{}(names);
    });
    const auto routed = in_child([&] {
      const simulator::PlatformMachine machine({text}, "", nodes);
      std::string names;
      for (int rank = 1; rank < std::ssize(nodes); ++rank)
        for (const std::string& link : machine.link_names(rank - 1, rank)) names += link;
      return std::hash<std::string>{}(names);
    });
    return std::array{surveyed, routed};
  };
  CHECK(names_in(plain) == names_in(whole));
  const Program program = deliver({{0, 3, 30}, {1, 2, 10}, {2, 4, 20}, {5, 0, 5}});
  CHECK(run_on(plain, nodes, program).time == run_on(whole, nodes, program).time);
}

TEST_CASE("a cluster's scattered hosts can be many") {
  const std::string cluster =
      platform_of(R"(<cluster id="c" prefix="n" suffix="" radical="0-262143" speed="1f" bw="8Bps" lat="1s"/>)");
  CHECK(in_child([&] {
          const simulator::PlatformMachine machine({cluster}, "", platforms::random_mapping(262144, 4096, 1));
          return machine.route_cost(0, 4095, 0).latency;
        }) == 2);
}

TEST_CASE("a platform that cannot be used is refused with the cause") {
  CHECK_MENTIONS(refusal_of(fork_of_three, {0, 1}), "no route from a to b");
  CHECK_MENTIONS(refusal_of(platform_of("<zone id=\"z\" routing=\"Full\"><hots/></zone>"), {0, 1}), "mine.xml");
  CHECK_MENTIONS(refusal_of(platform_of("<zone id=\"z\" routing=\"Full\"/>"), {0, 1}), "no hosts");
}
