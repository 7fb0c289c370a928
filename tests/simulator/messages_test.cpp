#include "tests/simulator/programs.hpp"

using namespace testing;

TEST_CASE("a message alone costs the same on both networks") {
  for (const auto network : {ideal, contended}) {
    Row row{.costs = {1000, 1, 100, 1}, .job = {.network = network}};
    const Figures cut = row.run(deliver({{0, 3, 7}}));
    CHECK(cut.time == 1000 + 3 * 100 + 7);
    CHECK(cut.path.startups == 1);
    CHECK(cut.path.hops == 3);
    CHECK(cut.path.words == 7);

    row.switching = platforms::Switching::store_and_forward;
    const Figures stored = row.run(deliver({{0, 3, 7}}));
    CHECK(stored.time == 1000 + 3 * (100 + 7));
    CHECK(stored.path.words == 21);
    CHECK(stored.words == 7);
  }
}

TEST_CASE("a message starts when both ends have posted it, and both see it finish") {
  for (const int late : {0, 1}) {
    const Figures result = Row{.processors = 2}.run([late](Processor& self) {
      if (self.rank() == late) compute(self, 50);
      self.rank() == 0 ? send(self, 1, 7) : receive(self, 0);
      if (self.rank() != late) compute(self, 200);
    });
    CHECK(result.time == 50 + 1007 + 200);
    CHECK(result.compute_time == 125);
    CHECK(result.comm_time == 1007);  // waiting for the partner is idle time
  }
}

TEST_CASE("one port sends one message and receives one at a time") {
  const Program two_out = deliver({{1, 0, 10}, {1, 2, 20}}), two_in = deliver({{0, 1, 10}, {2, 1, 20}});
  CHECK(Row{}.run(two_out).time == 2030);
  CHECK(Row{}.run(two_in).time == 2030);
  CHECK(Row{}.run(deliver({{0, 1, 10}, {1, 2, 20}})).time == 1020);
  const Row all_ports{.job = {.all_ports = true}};
  CHECK(all_ports.run(two_out).time == 1020);
  CHECK(all_ports.run(two_in).time == 1020);
}

TEST_CASE("communication hides behind a computation") {
  const auto with_flops = [](double flops) {
    return Row{.processors = 2}.run([flops](Processor& self) {
      self.start_computing(flops);
      deliver({{0, 1, 10}})(self);
      self.finish_computing();
    });
  };
  CHECK(with_flops(5000).time == 5000);
  CHECK(with_flops(5000).comm_time == 0);
  CHECK(with_flops(400).time == 1010);
  CHECK(with_flops(400).comm_time == 610);
}

TEST_CASE("a pipe pays a start-up at each member and the words once") {
  const Figures result = Row{.costs = {1000, 1, 100, 1}}.run([](Processor& self) {
    compute(self, self.rank() == 2 ? 50 : 0);
    self.pipe({1, 2, 3, 0}, {nullptr, 7});
  });
  CHECK(result.time == 50 + 3 * 1000 + 5 * 100 + 7);
  CHECK(result.messages == 3);
}

TEST_CASE("ties go to the sender, and then to the lowest rank") {
  // Ranks 2 and 3 exchange a message while ranks 0 and 1 compute for as long, or the other way round.
  const auto startups_on_path = [](int first_talker, const Program& then) {
    const Program talk = deliver({{first_talker, first_talker + 1, 10}});
    return Row{}
        .run([&](Processor& self) {
          self.rank() / 2 == first_talker / 2 ? talk(self) : compute(self, 1010);
          then(self);
        })
        .path.startups;
  };
  const Program end = [](Processor&) {};
  const Program barrier_then_rank_3 = [](Processor& self) {
    self.barrier();
    if (self.rank() == 3) compute(self, 1);
  };
  CHECK(startups_on_path(0, end) == 1);
  CHECK(startups_on_path(2, end) == 0);
  CHECK(startups_on_path(0, barrier_then_rank_3) == 1);
  CHECK(startups_on_path(2, barrier_then_rank_3) == 0);
  CHECK(startups_on_path(2, deliver({{3, 0, 1}})) == 2);
  CHECK(startups_on_path(0, deliver({{3, 0, 1}})) == 1);
}

TEST_CASE("slow nodes and links show as other time") {
  for (const auto network : {ideal, contended}) {
    Row row{.slow = {{{3, 2.0}}, {{{1, 2}, 4.0}, {{2, 1}, 4.0}}}, .job = {.network = network}};
    const Program program = [](Processor& self) {
      deliver({{0, 3, 10}})(self);
      compute(self, 100);
    };
    const Figures cut = row.run(program);
    CHECK(cut.time == 1000 + 40 + 200);
    CHECK(cut.path.other == 30 + 100);
    CHECK_FALSE(cut.uniform);
    row.switching = platforms::Switching::store_and_forward;
    CHECK(row.run(program).time == 1000 + (10 + 40 + 10) + 200);
  }
}

TEST_CASE("noise has the stated mean and deviation, and repeats with its seed") {
  const auto many_flops = [](Processor& self) { compute(self, 1000); };
  Row row{.processors = 2000, .job = {.noise = 0.2, .trace_level = simulator::TraceLevel::events}};
  const auto [mean, deviation] = in_child([&] {
    double sum = 0, squares = 0;
    for (const simulator::Event& event : row.run_here(many_flops).trace.events) {
      sum += event.end;
      squares += (event.end - 1000) * (event.end - 1000);
    }
    return std::array{sum / 2000, std::sqrt(squares / 2000)};
  });
  CHECK(close(mean, 1000, 0.02));  // four standard errors
  CHECK(close(deviation, 200, 0.08));

  row.processors = 4;
  const Figures first = row.run(many_flops);
  CHECK(first.time == row.run(many_flops).time);
  CHECK(close(first.path.other, first.time - 1000));
  row.job.seed = 2;
  CHECK(first.time != row.run(many_flops).time);
}

TEST_CASE("a deadlock names who waits for whom") {
  for (const auto network : {ideal, contended}) {
    const Row row{.processors = 3, .job = {.network = network}};
    CHECK(row.failure([](Processor& self) {
      deliver({{0, 1, 10}, {1, 2, 10}})(self);
      if (self.rank() == 0) send(self, 1, 1);
      if (self.rank() == 1) receive(self, 2);
      if (self.rank() == 2) self.barrier();
    }) == "deadlock: processor 0 waits to send to 1 in test; processor 1 waits to receive from 2 in test; "
          "processor 2 waits at a barrier");
  }
  CHECK_MENTIONS(Row{.processors = 300}.failure([](Processor& self) { send(self, (self.rank() + 1) % 300, 1); }),
                 "and 294 more wait");
}

TEST_CASE("a mistake in a program is reported, and not the deadlock that follows from it") {
  const auto mistake_of_rank_1 = [](const Program& mistake) {
    return Row{}.failure([&](Processor& self) { self.rank() == 1 ? mistake(self) : self.barrier(); });
  };
  CHECK(mistake_of_rank_1([](Processor& self) { send(self, 4, 1); }) == "there is no processor 4");
  CHECK_MENTIONS(mistake_of_rank_1([](Processor& self) { send(self, 1, 1); }), "names itself");
  CHECK_MENTIONS(mistake_of_rank_1([](Processor& self) { self.post_receive(0); }), "ended without waiting");
}

TEST_CASE("an eager send leaves without its receive, up to the limit") {
  for (const auto network : {ideal, contended}) {
    Row row{.processors = 2, .job = {.network = network}};
    row.costs.eager_bytes = 80;
    const auto both_send_first = [](double words) {
      return [words](Processor& self) {
        send(self, 1 - self.rank(), words);
        compute(self, 50);
        receive(self, 1 - self.rank());
      };
    };
    const Figures result = row.run(both_send_first(10));
    CHECK(result.time == 1010 + 50);
    CHECK(result.messages == 2);
    CHECK(result.comm_time == 1010);
    CHECK_MENTIONS(row.failure(both_send_first(11)), "deadlock");
  }
}

TEST_CASE("eager messages take no port at the receiver, but its receives end in turn") {
  Row row{.job = {.network = ideal}};
  row.costs.eager_bytes = 80;
  CHECK(row.run(deliver({{0, 1, 10}, {2, 1, 10}})).time == 1010);
  CHECK(row.run(deliver({{1, 0, 10}, {1, 2, 10}})).time == 2020);
  CHECK(row.run(deliver({{0, 1, 500}, {2, 1, 10}, {3, 1, 20}})).time == 1500 + 1020);
}

TEST_CASE("the time that departs from the formula is split by cause") {
  const Row row{.slow = {{{3, 2.0}}, {{{1, 2}, 4.0}, {{2, 1}, 4.0}}},
                .job = {.noise = 0.1, .trace_level = simulator::TraceLevel::delays}};
  const auto [outcome_deviations, other, causes] = in_child([&] {
    const simulator::Outcome outcome = row.run_here([](Processor& self) {
      deliver({{0, 3, 10}})(self);
      if (self.rank() == 3) compute(self, 100);
    });
    struct {
      platforms::Deviations deviations;
      double other;
      std::array<platforms::Deviation, 2> causes;
    } found{outcome.deviations,
            outcome.path->other,
            {*outcome.trace.events.at(0).cause, *outcome.trace.events.at(1).cause}};
    return found;
  });
  using enum platforms::Deviation;
  CHECK(outcome_deviations[slow_link] == 30);
  CHECK(outcome_deviations[slow_node] == 100);
  CHECK(outcome_deviations[noise] != 0);
  CHECK(close(outcome_deviations[noise] + 130, other));
  CHECK(causes == std::array{slow_link, slow_node});
}

TEST_CASE("progress never falls, and is whole only at the end, though all the flops come early") {
  const auto seen = in_child([] {
    simulator::Progress progress;
    std::array<double, 5> fractions{};
    std::size_t count = 0;
    Row{.job = {.progress = &progress}}.run_here([&](Processor& self) {
      compute(self, 25);
      if (self.rank() > 0) receive(self, self.rank() - 1);
      if (self.rank() < 3) send(self, self.rank() + 1, 10);
      fractions[count++] = progress.fraction(100, 1);
    });
    fractions[count] = progress.fraction(100, 1);
    return fractions;
  });
  CHECK(std::ranges::adjacent_find(seen, std::greater_equal{}) == seen.end());
  CHECK(seen.back() == 1);
}
