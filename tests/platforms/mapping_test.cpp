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
                           "N3\nn0 # corner\n\nn7\nn1\n", "# Next try\n3.0\t0\t7\t1\n"}) {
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

TEST_CASE("a regular machine numbers the hosts that a file names in their order") {
  for (const char* text :
       {"beta slots=2\nalpha slots=2\n", "master slots=2\nn1 slots=2\nn2 slots=2\n", "pc9 2\npc1 2\n", "pc[8-9]:2",
        "pc[1-4] slots=2\n", "host,slots\n0,2\n1,2\n", "n0 2\nn1 2\n", "b.lab\nB.lab\n10.0.0.1\n10.0.0.1\n"}) {
    CAPTURE(text);
    CHECK(listed_mapping(text, "map", 4, 2, {}, 2) == Nodes{0, 0, 1, 1});
  }
  CHECK(listed_mapping("b\na\nb\na\n", "map", 4, 2, {}, 2) == Nodes{0, 1, 0, 1});
  CHECK(listed_mapping("n[01-03,07]", "map", 4, 8) == Nodes{1, 2, 3, 7});
}

TEST_CASE("counts and Slurm's ranges name a platform's hosts") {
  const std::vector<Host> hosts{{"r1n09", 2}, {"r1n10", 2}, {"r2n09", 2}, {"r2n10", 2}};
  CHECK(listed_mapping("r2n09 2\nr1n10 2\n", "map", 4, 4, hosts) == Nodes{2, 2, 1, 1});
  CHECK(listed_mapping("r[2,1]n[09-10]", "map", 4, 4, hosts) == Nodes{2, 3, 0, 1});
  CHECK(listed_mapping("r2n10,r1n[09-999999999]", "map", 3, 4, hosts) == Nodes{3, 0, 1});
  CHECK_MENTIONS(error_of<InputError>([&] { listed_mapping("2 r1n09\n2 r1n10\n", "map", 4, 4, hosts); }),
                 "line 1: 'r1n09' is no node number, as '2' on line 1 is");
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
  CHECK_MENTIONS(error("Node\n-1\n1\n2\n3\n"), "line 2: the node is -1");
  CHECK_MENTIONS(error("0\n1\n2\n"), "places 3 ranks, but the run has 4");
  CHECK_MENTIONS(error("rank,node\n0,5\n1,6\n2,7\n3,8\n"), "line 2: the first column could be ranks or nodes");
  CHECK_MENTIONS(error("Title\nn3\nn0\nn7\nn1\n"), "line 1: 'Title' is no node number, as 'n3' on line 2 is");
  CHECK_MENTIONS(error("master\n1\n2\n3\n4\n"), "line 1: 'master' is no node number");
  CHECK_MENTIONS(error("Our lab\na\nb\nc\nd\n"), "line 1: the line could be a title or several hosts");
  CHECK_MENTIONS(error("Our lab\nas of today\na:1\nb:1\n"), "line 1: the line could be a title or several hosts");
  CHECK_MENTIONS(error("Lab\nhost\na\nb\n"), "line 2: a header must be the first line");
  CHECK_MENTIONS(error("n0 1\nn3 2\n"), "line 1: 1 could be a count or a node");
  CHECK_MENTIONS(error("node,rank\n5,1\n6,0\n"), "line 1: the columns must be host, or host and slots");
  CHECK_MENTIONS(error("pc[4-1]\n"), "line 1: 'pc[4-1]' is no range of hosts");
  CHECK_MENTIONS(error("0-3\n"), "line 1: '0-3' is no node");
  CHECK_MENTIONS(error("4\n0\n1\n2\n3\n"), "line 1: 4 could be a count or a node");
}
