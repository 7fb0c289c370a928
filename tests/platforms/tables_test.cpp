#include "platforms/model/tables.hpp"

#include "platforms/model/regular_machine.hpp"
#include "tests/support/testing.hpp"

using namespace platforms;
using testing::close;

TEST_CASE("a table of messages is level below its rows, straight between them, and goes on with its last slope") {
  const MessageTable table({{8, 2}, {100, 4}, {197, 20}, {200, 9}});
  CHECK(table.time(0) == 2);
  CHECK(close(table.time(54), 3));
  CHECK(close(table.time(197), 20));
  CHECK(close(table.time(400), 9 + 200 * 0.05));
  CHECK(close(table.byte_time(), 0.04));
}

TEST_CASE("a table whose times fall at its end goes on at its last rate") {
  CHECK(close(MessageTable({{10, 5}, {100, 4}}).time(200), 8));
}

TEST_CASE("a table on a straight line is the textbook's machine") {
  const Costs costs{.t_s = 100, .t_w = 2, .word_bytes = 4};
  const RegularMachine machine({"switch", {2}}, costs, {}, {}, {0, 1}, {MessageTable({{0, 100}, {40, 120}})});
  for (const double words : {0, 3, 10, 1000}) {
    CHECK(close(machine.route_cost(0, 1, words).latency, 100));
    CHECK(close(machine.route_cost(0, 1, words).word_time, 2));
  }
}

TEST_CASE("a table of products is straight in the inner side and in the area, and keeps its flop rate outside") {
  const ProductTable table({{2, 1, 2, 10}, {2, 5, 2, 18}, {4, 4, 4, 64}});
  CHECK(close(table.time(Work::product(2, 3, 2)), 14));
  CHECK(close(table.time(Work::product(1, 10, 2)), 18.0 * 2 / 2));
  CHECK(close(table.time(Work::product(2, 3, 5)), (14 + 48) / 2.0));
  CHECK(close(table.time(Work::product(8, 8, 8)), 64 * 8));
  CHECK(table.flop_time() == 0.5);
}

TEST_CASE("each deviation from the four costs has its own cause") {
  const Costs costs{.t_s = 10, .t_w = 4, .t_flop = 1, .node_t_s = 1, .node_t_w = 1, .memory_t_w = 3, .word_bytes = 1};
  const SlowParts slow{{{1, 2}}, {{{1, only_switch}, 9}, {{only_switch, 1}, 9}}};
  const RegularMachine machine({"switch", {2}}, costs, {}, slow, {0, 0, 1}, {MessageTable({{0, 30}, {10, 80}})});

  const Deviations within = machine.route_deviations(0, 1, 10), between = machine.route_deviations(1, 2, 10);
  CHECK(within[Deviation::within_node] == 11 - 50);
  CHECK(within[Deviation::memory] == 20);
  CHECK(between[Deviation::message_table] == 80 - 50);
  CHECK(between[Deviation::slow_link] == 10 * (9 - 5));
  CHECK(machine.link_names(0, 1) == std::vector<std::string>{"memory of node 0"});
  CHECK(machine.link_names(0, 2) == std::vector<std::string>{"0→switch", "switch→1"});

  // The product has 16 flops and moves 16 words.
  CHECK(machine.work_deviations(0, Work::product(2, 2, 2))[Deviation::memory] == 16 * 3 * 2 - 16);
  CHECK(machine.work_deviations(2, Work::product(2, 2, 2))[Deviation::slow_node] == 16);

  const Deviations piped = machine.pipe_deviations(std::vector{0, 1, 2}, 10);
  CHECK(piped[Deviation::within_node] == 1 - 10);
  CHECK(piped[Deviation::slow_link] + piped[Deviation::message_table] == 120 - 50);
}
