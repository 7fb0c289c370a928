#include "simulator/core/run.hpp"

#include <random>

#include "simulator/simgrid/backend.hpp"
#include "tests/simulator/programs.hpp"

namespace {

using namespace testing;
using simulator::Run;
using simulator::Timestamp;

struct TimedMessage {
  int from, to;
  double words, sent_at = 0, expected_at = 0;
  /// The ends sleep until they post it, and otherwise they compute.
  bool sleeps = false;
};

struct Ends {
  std::array<double, 40> sent{}, received{};
  Figures figures;
};

/// Rank 0 posts every half for its time, and each rank waits for its own.
Ends ends_of(const std::vector<TimedMessage>& messages, const Row& row = {.job = {.network = ideal}}) {
  return in_child([&] {
    simulator::Job job = row.job;
    job.processors = row.processors;
    const auto machine = row.machine();
    auto backend = simgrid_backend(machine, job, simulator::simgrid_actors(256 * 1024));
    Run run(machine, job, backend, Run::Order::as_ready);
    Ends ends;
    std::vector<int> open(row.processors);
    const auto note_end = [&](simulator::Message& message, double& time, int rank) {
      ++open[rank];
      run.when_ended(message, [&, rank] {
        time = message.stamp.time;
        run.clock(rank).advance_to(message.stamp, 0);
        run.release(message, rank);
        if (--open[rank] == 0) run.wake(rank);
      });
    };
    const auto after = [&](int rank, double time, bool sleeps) {
      Timestamp moment;
      sleeps ? run.idle(moment, rank, time, {}) : run.compute(moment, rank, {time}, {});
      return moment;
    };
    ends.figures = Figures(run.run([&](int rank) {
      for (std::size_t at = 0; rank == 0 && at < messages.size(); ++at) {
        const auto [from, to, words, sent_at, expected_at, sleeps] = messages[at];
        simulator::Message& message = run.new_message(from, to);
        note_end(run.post_send(message, {words}, after(from, sent_at, sleeps)), ends.sent[at], from);
        run.post_receive(message, after(to, expected_at, sleeps));
        note_end(message, ends.received[at], to);
      }
      if (open[rank] > 0) run.sleep(rank);
    }));
    return ends;
  });
}

/// The rule of the ports, one second after another, for messages that are all sent at 0 and take a whole time.
std::vector<double> ends_by_the_rule(const std::vector<TimedMessage>& messages, int ranks) {
  std::vector<std::tuple<int, double, int>> order;
  std::vector<int> turns(ranks);
  for (int at = 0; at < std::ssize(messages); ++at)
    order.emplace_back(turns[messages[at].from]++, messages[at].expected_at, at);
  std::ranges::sort(order);
  std::vector<double> ends(messages.size()), out_free(ranks), in_free(ranks);
  for (int now = 0; std::ranges::count(ends, 0) > 0; ++now)
    for (const auto& [turn, ready, at] : order) {
      const TimedMessage& message = messages[at];
      if (ends[at] == 0 && std::max({ready, out_free[message.from], in_free[message.to]}) <= now)
        ends[at] = out_free[message.from] = in_free[message.to] = now + message.words;
    }
  return ends;
}

}  // namespace

TEST_CASE("a program's message whose partner is late lets a later one pass") {
  const Ends ends = ends_of({{0, 1, 10, 0, 500}, {0, 2, 20}});
  CHECK(ends.received[1] == 1020);
  CHECK(ends.received[0] == 1020 + 1010);
  CHECK(ends.figures.path.startups == 2);
  CHECK(ends.figures.comm_time == (2030 + 1010 + 1020) / 4.0);
}

TEST_CASE("programs' ports go by turn, and then to the message that was ready first") {
  std::mt19937 generator(1);
  const auto below = [&](int limit) { return static_cast<int>(generator() % limit); };
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<TimedMessage> messages(1 + below(40));
    for (TimedMessage& message : messages) {
      const int from = below(4);
      message = {from, (from + 1 + below(3)) % 4, 1.0 + below(3), 0, 1.0 * below(1 + trial)};
    }
    const std::vector<double> expected = ends_by_the_rule(messages, 4);
    const Ends ends = ends_of(messages, {.costs = {0, 1, 0, 1}, .job = {.network = ideal}});
    CHECK(std::equal(expected.begin(), expected.end(), ends.received.begin()));
  }
}

TEST_CASE("a program's message to itself is free") {
  const Ends ends = ends_of({{1, 1, 10, 5, 7}});
  CHECK(ends.sent[0] == 7);
  CHECK(ends.figures.messages == 0);
}

TEST_CASE("a program's eager message leaves before its receive, and takes no port there") {
  Row row{.job = {.network = ideal}};
  row.costs.eager_bytes = 80;
  const Ends ends = ends_of({{0, 1, 10, 0, 5000}, {2, 1, 10}, {0, 3, 11, 0, 5000}}, row);
  CHECK(ends.sent[0] == 1010);
  CHECK(ends.received[0] == 5000);
  CHECK(ends.received[1] == 1010);
  CHECK(ends.sent[2] == 5000 + 1011);
}

TEST_CASE("an eager message counts as communication for its receiver only once the receive is posted") {
  Row row{.job = {.network = ideal}};
  row.costs.eager_bytes = 80;
  // Rank 1 sleeps through the first 400 of the 1010.
  const Ends ends = ends_of({{0, 1, 10, 0, 400, true}}, row);
  CHECK(ends.figures.comm_time == (1010 + 610) / 4.0);
}

TEST_CASE("programs' messages share links") { CHECK(close(ends_of({{0, 3, 30}, {1, 2, 10}}, {}).figures.time, 1040)); }

TEST_CASE("a rank that catches up sees all that happened by its time, and a deadlock keeps the trace") {
  const auto [seen, finished, events, paused] = in_child([] {
    const auto machine = Row{}.machine();
    const simulator::Job job{.processors = 4, .trace_level = simulator::TraceLevel::events};
    auto backend = simgrid_backend(machine, job, simulator::simgrid_actors(256 * 1024));
    Run run(machine, job, backend, Run::Order::as_ready);
    double marks = 0, marks_seen = 0;
    const simulator::Outcome outcome = run.run([&](int rank) {
      run.idle(run.clock(rank), rank, rank == 0 ? 20 : 10 * rank, {});
      if (rank > 0) run.at(run.clock(rank).time, [&] { ++marks; });
      if (rank == 3) run.sleep(rank);
      if (rank > 0) return;
      run.catch_up(rank);
      marks_seen = marks;
    });
    double count = 0;
    for (int rank = 0; rank < 4; ++rank) count += run.has_finished(rank) ? 1 : 0;
    return std::array{marks_seen, count, static_cast<double>(outcome.trace.events.size()),
                      outcome.deviations[platforms::Deviation::pause]};
  });
  CHECK(seen == 2);
  CHECK(finished == 3);
  CHECK(events == 4);
  CHECK(paused == 30);
}
