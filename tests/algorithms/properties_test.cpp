#include "tests/algorithms/trial.hpp"
#include "tests/support/testing.hpp"

namespace {

using testing::any_trial;
using testing::close;
using testing::pick;
using testing::Trial;

Trial any_trial_on_any_machine() {
  Trial trial = any_trial();
  pick_machine(trial);
  trial.contended = pick(0, 2) > 0;
  RC_LOG() << trial.describe() << " contended=" << trial.contended << "\n";
  return trial;
}

}  // namespace

TEST_CASE("the product is that of a triple loop, and working it out does not change the time") {
  CHECK(rc::check([] {
    Trial trial = any_trial_on_any_machine();
    const auto without = trial.run();
    trial.semiring = &algorithms::plus_times;
    const auto with = trial.run();
    RC_ASSERT(with.verified);
    RC_ASSERT(with.error < 1e-13);
    RC_ASSERT(with.time == without.time);
    RC_ASSERT(with.words == without.words);
    RC_ASSERT(with.peak_words == without.peak_words);
  }));
}

TEST_CASE("the same code multiplies over (min,+)") {
  CHECK(rc::check([] {
    Trial trial = any_trial();
    RC_LOG() << trial.describe();
    trial.semiring = &algorithms::min_plus;
    const auto result = trial.run();
    RC_ASSERT(result.verified);
    RC_ASSERT(result.error == 0);
  }));
}

TEST_CASE("contended is never faster than ideal, and the same where no link is shared") {
  CHECK(rc::check([] {
    Trial trial = any_trial_on_any_machine();
    trial.contended = false;
    const auto ideal = trial.run();
    trial.contended = true;
    const auto contended = trial.run();
    RC_ASSERT(ideal.path.contention == 0);
    RC_ASSERT(contended.time >= ideal.time * (1 - 1e-12));
    RC_ASSERT(contended.time - contended.path.contention <= ideal.time * (1 + 1e-9));
    RC_ASSERT(contended.messages == ideal.messages);
    const bool own_links = trial.topology == "full" && !trial.variant.all_ports;
    if (own_links || trial.costs.t_w == 0) RC_ASSERT(close(contended.time, ideal.time));
  }));
}

TEST_CASE("the critical path's terms add up to the time, and so do its phases") {
  CHECK(rc::check([] {
    Trial trial = any_trial_on_any_machine();
    if (pick(0, 3) == 0) trial.noise = 0.3;
    const auto result = trial.run();
    const auto [startups, hops, words, flops, contention, other] = result.path;
    const platforms::Costs& costs = trial.costs;
    RC_ASSERT(
        close(startups * costs.t_s + hops * costs.t_h + words * costs.t_w + flops * costs.t_flop + contention + other,
              result.time));
    RC_ASSERT(close(result.time_in_phases, result.time));
    RC_ASSERT(result.compute_time + result.comm_time <= result.time * (1 + 1e-9));
    if (trial.noise == 0) RC_ASSERT(result.uniform && other == 0);
  }));
}

// By a power of two, which rounds nothing: long chains of shared links magnify any change in the last digit.
TEST_CASE("multiplying all costs by a factor multiplies the time by it") {
  CHECK(rc::check([] {
    Trial trial = any_trial_on_any_machine();
    trial.contended = true;
    const double time = trial.run().time, factor = std::ldexp(1.0, pick(-30, 30));
    for (double* cost : {&trial.costs.t_s, &trial.costs.t_w, &trial.costs.t_h, &trial.costs.t_flop}) *cost *= factor;
    RC_ASSERT(close(trial.run().time, time * factor));
  }));
}
