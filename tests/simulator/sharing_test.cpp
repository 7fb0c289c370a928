#include "tests/simulator/programs.hpp"

using namespace testing;

TEST_CASE("flows on one link share it equally, however long their routes") {
  // Both run at half rate until the shorter ends after 20; the other has 20 words left.
  const Figures result = Row{}.run(deliver({{0, 3, 30}, {1, 2, 10}}));
  CHECK(close(result.time, 1040));
  CHECK(close(result.path.contention, 10));
  CHECK(Row{.job = {.network = ideal}}.run(deliver({{0, 3, 30}, {1, 2, 10}})).time == 1030);
}

TEST_CASE("the two directions of a cable are apart") {
  CHECK(Row{}.run(deliver({{0, 3, 30}, {2, 1, 10}})).time == 1030);
}

TEST_CASE("sharing is max-min fair: what one flow cannot use goes to another") {
  // Three flows share link 0→1 at a third each. One of them goes on over 1→2, whose other flow so gets two thirds.
  const Figures result = Row{.job = {.all_ports = true}}.run([](Processor& self) {
    deliver({{0, 1, 30}, {0, 1, 30}, {0, 2, 30}, {1, 3, 20}})(self);
    if (self.rank() == 3) compute(self, 500);
  });
  CHECK(close(result.time, 1000 + 30 + 500));
}

TEST_CASE("a flow that is joined on its way keeps what it has done") {
  const auto joined_after = [](double delay) {
    return Row{}
        .run([delay](Processor& self) {
          if (self.rank() == 1) compute(self, delay);
          deliver({{0, 3, 100}, {1, 2, 100}})(self);
        })
        .time;
  };
  CHECK(close(joined_after(60), 1200));  // 60 alone, 80 together, 60 alone
  CHECK(close(joined_after(100), 1200));
  CHECK(close(joined_after(130), 1230));
}

TEST_CASE("start-up and hop times use no link") {
  // The long message flows from 1300 to 1350, and the short one from 1100 to 1150.
  CHECK(Row{.costs = {1000, 1, 100, 1}}.run(deliver({{0, 3, 50}, {1, 2, 50}})).time == 1350);
}

TEST_CASE("under store-and-forward each hop is a flow of its own") {
  const Row row{.switching = platforms::Switching::store_and_forward};
  CHECK(close(row.run(deliver({{0, 3, 10}, {1, 2, 10}})).time, 1030));  // the second has left 1→2 when the first comes
  CHECK(close(row.run(deliver({{0, 3, 10}, {1, 2, 14}})).time, 1034));  // its last 4 words are in the way
}

TEST_CASE("a slow link is shared at its own rate, and leaves room on the others") {
  const Row row{.slow = {{}, {{{0, 1}, 4.0}, {{1, 0}, 4.0}}}};
  const Figures result = row.run([](Processor& self) {
    deliver({{0, 2, 100}, {1, 3, 30}})(self);
    if (self.rank() == 3) compute(self, 500);
  });
  CHECK(close(result.time, 1000 + 40 + 500));  // three quarters of link 1→2
}

TEST_CASE("contention is found beside costs a billion times as large") {
  for (const double t_s : {1e-9, 1e9}) {
    const Figures result = Row{.costs = {t_s, 1, 0, 1}}.run(deliver({{0, 3, 30}, {1, 2, 10}}));
    CHECK(close(result.time, t_s + 40, 1e-13));
    CHECK(close(result.path.contention, 10, 1e-6));
  }
}
