#include "platforms/model/regular_machine.hpp"

#include "platforms/base/errors.hpp"
#include "tests/support/testing.hpp"

using namespace platforms;

namespace {

// Rank 0 is three hops from rank 1, over the slow link between nodes 1 and 2.
RegularMachine ring_of_eight(Switching switching, SlowParts slow = {}) {
  return {{"ring", {8}}, {.t_s = 100, .t_w = 2, .t_h = 10, .t_flop = 1}, switching, std::move(slow), {0, 3}};
}

const SlowParts slow_parts{{{3, 5}}, {{{1, 2}, 7}, {{2, 1}, 7}}};

}  // namespace

TEST_CASE("cut-through pays for the words once, at the slowest link") {
  const RouteCost cost = ring_of_eight(Switching::cut_through).route_cost(0, 1, 1);
  CHECK(cost.hops == 3);
  CHECK(cost.latency == 100 + 3 * 10);
  CHECK(cost.word_time == 2);
  CHECK(ring_of_eight(Switching::cut_through, slow_parts).route_cost(1, 0, 1).word_time == 7);
}

TEST_CASE("store-and-forward pays for the words at every link") {
  CHECK(ring_of_eight(Switching::store_and_forward).route_cost(0, 1, 1).word_time == 3 * 2);
  CHECK(ring_of_eight(Switching::store_and_forward, slow_parts).route_cost(0, 1, 1).word_time == 2 + 7 + 2);
}

TEST_CASE("slow nodes and link names go by node, not by rank") {
  const RegularMachine machine = ring_of_eight(Switching::cut_through, slow_parts);
  CHECK(machine.flop_time(0) == 1);
  CHECK(machine.flop_time(1) == 5);
  CHECK(machine.link_names(0, 1) == std::vector<std::string>{"0→1", "1→2", "2→3"});
}

TEST_CASE("a slow part must be in the machine") {
  CHECK_NOTHROW(slow_parts.check_against({"ring", {4}}));
  CHECK_MENTIONS(testing::error_of<UnsupportedSetting>([] {
                   slow_parts.check_against({"ring", {3}});
                 }),
                 "names node 3");
  CHECK_MENTIONS(testing::error_of<UnsupportedSetting>([] {
                   slow_parts.check_against({"mesh2d", {2, 2}});
                 }),
                 "no neighbours");
}
