#include "platforms/model/mapping.hpp"

#include <set>

#include "platforms/base/errors.hpp"
#include "tests/support/testing.hpp"

using namespace platforms;
using testing::error_of;
using Nodes = std::vector<Node>;

TEST_CASE("the Gray mapping puts neighbours in the grid, wrapping round, one hop apart") {
  const Topology cube = Topology::holding("hypercube", 32);
  const Nodes nodes = gray_mapping(cube, {4, 8});
  CHECK(std::set(nodes.begin(), nodes.end()).size() == 32);
  for (int rank = 0; rank < 32; ++rank) {
    CHECK(cube.wiring().hops(nodes[rank], nodes[(rank + 8) % 32]) == 1);
    CHECK(cube.wiring().hops(nodes[rank], nodes[rank / 8 * 8 + (rank + 1) % 8]) == 1);
  }
  CHECK_THROWS_AS(gray_mapping(cube, {3, 3}), UnsupportedSetting);
  CHECK_THROWS_AS(gray_mapping(Topology::holding("ring", 16), {4, 4}), UnsupportedSetting);
}

TEST_CASE("a random mapping gives each rank a node of its own, and depends on the seed") {
  CHECK(rc::check([] {
    const int nodes = testing::pick(1, 50), ranks = testing::pick(1, nodes);
    const Nodes mapping = random_mapping(nodes, ranks, testing::pick(0, 1000));
    const std::set distinct(mapping.begin(), mapping.end());
    RC_ASSERT(std::ssize(distinct) == ranks && *distinct.begin() >= 0 && *distinct.rbegin() < nodes);
  }));
  CHECK(random_mapping(64, 64, 1) != random_mapping(64, 64, 2));
}

TEST_CASE("a list of nodes reads the same however it was saved") {
  for (const char* text : {"3\n0\n7\n1\n", "3 0\r\n7 1", "3\r0\r7\r1\r", "3,0,7,1,2", "node;\n\"3\";\n0;\n7;\n1;\n",
                           "N3\nn0 # corner\n\nn7\nn1\n", "Next try\n3.0\t0\t7\t1\n"}) {
    CAPTURE(text);
    CHECK(listed_mapping(text, "map", 4, 8) == Nodes{3, 0, 7, 1});
  }
}

TEST_CASE("a hostfile fills the slots of its hosts in order") {
  const std::vector<Host> hosts{{"alpha", 2}, {"beta", 2}, {"gamma"}};
  CHECK(listed_mapping("Beta slots=2 max-slots=4\ngamma\nalpha:2\n", "map", 4, 3, hosts) == Nodes{1, 1, 2, 0});
  const auto error = [&](const char* text) {
    return error_of<InputError>([&] { listed_mapping(text, "map", 2, 3, hosts); });
  };
  CHECK_MENTIONS(error("alpah\nbeta\ngamma\n"), "map, line 1: unknown host 'alpah'; did you mean 'alpha'?");
  CHECK_MENTIONS(error("gamma:2\n"), "line 1: node 'gamma' is given more than 1 rank");
  CHECK_MENTIONS(error("beta slot=2\n"), "did you mean 'slots'?");
}

TEST_CASE("ranks that share nodes make a smaller grid, unless a node cuts across its rows") {
  CHECK(with_shared_nodes({7, 2, 5}, 2, 5) == Nodes{7, 7, 2, 2, 5});
  CHECK(grid_of_nodes({8, 8}, 4) == Shape{8, 2});
  CHECK(grid_of_nodes({8, 8}, 16) == Shape{4, 1});
  CHECK(grid_of_nodes({3, 3}, 128) == Shape{1, 1});
  CHECK(!grid_of_nodes({8, 8}, 12));
}

TEST_CASE("a bad list of nodes is refused with its line") {
  const auto error = [](const char* text) { return error_of<InputError>([&] { listed_mapping(text, "map", 4, 16); }); };
  CHECK_MENTIONS(error("0\n1\n1\n2\n"), "line 3: node '1' is given more than 1 rank");
  CHECK_MENTIONS(error("0\n1\n16\n2\n"), "line 3: there is no node 16");
  CHECK_MENTIONS(error("0\nx\n1\n2\n3\n"), "line 2: 'x' is no node");
  CHECK_MENTIONS(error("Title\n-1\n1\n2\n3\n"), "line 2: the node is -1");
  CHECK_MENTIONS(error("0\n1\n2\n"), "places 3 ranks, but the run has 4");
  CHECK_MENTIONS(error("rank,node\n0,5\n1,6\n2,7\n3,8\n"), "line 2: the first column could be ranks or nodes");
  CHECK_MENTIONS(error("4\n0\n1\n2\n3\n"), "line 1: 4 could be a count or a node");
}
