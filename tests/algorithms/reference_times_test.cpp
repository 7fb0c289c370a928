#include "tests/algorithms/trial.hpp"
#include "tests/support/testing.hpp"

namespace {

using testing::close;
using testing::Trial;

struct ReferenceRun {
  const char* algorithm;
  int q;
  std::string_view topology;
  Trial::Mapping mapping;
  double messages, ideal_us, contended_us;

  Trial trial() const {
    Trial trial(algorithm, 16L * q, topology == "mesh3d" ? q * q * q : q * q);
    trial.topology = topology;
    trial.mapping = mapping;
    return trial;
  }
};

// The table of docs/reference/model.md, which a model in exact fractions gave.
constexpr auto linear = Trial::Mapping::linear;
constexpr std::array<ReferenceRun, 9> reference_runs{{
    {"cannon", 3, "torus2d", linear, 48, 99.936, 99.936},
    {"cannon", 4, "torus2d", linear, 120, 133.248, 135.808},
    {"cannon", 8, "torus2d", linear, 1008, 266.496, 831.488 / 3},
    {"cannon", 8, "hypercube", linear, 1008, 266.496, 266.496},
    {"cannon", 8, "hypercube", Trial::Mapping::gray, 1008, 266.496, 269.056},
    {"fox", 5, "torus2d", linear, 200, 279.6, 279.6},
    {"fox", 8, "hypercube", linear, 896, 454.896, 454.896},
    {"dns", 3, "mesh3d", linear, 54, 84.064, 84.064},
    {"dns", 8, "mesh3d", linear, 1344, 122, 122},
}};

}  // namespace

TEST_CASE("the reference times hold on both networks, however the costs are scaled") {
  for (const ReferenceRun& reference : reference_runs)
    for (const double scale : {1.0, 1e-20, 1e-9, 1e-3, 1e4, 1e9, 1e30})
      for (const bool contended : {false, true}) {
        Trial trial = reference.trial();
        trial.costs = {10e-6 * scale, 10e-9 * scale, 0, 1e-9 * scale};
        trial.contended = contended;
        const auto result = trial.run();
        INFO(trial.describe(), " contended=", contended, " took ", result.time);
        CHECK(close(result.time, (contended ? reference.contended_us : reference.ideal_us) * 1e-6 * scale, 1e-12));
        CHECK(result.messages == reference.messages);
        CHECK(result.words == reference.messages * 256);
        CHECK(result.uniform);
      }
}

// On a 4×4 torus Cannon's path has 8 messages of 256 words and 4 products of 2·16³ flops. One alignment shares its
// links in pairs, and so takes the time of 256 words more.
TEST_CASE("any of the costs may be zero") {
  for (int kept = 0; kept < 8; ++kept)
    for (const bool contended : {false, true}) {
      Trial trial("cannon", 64, 16);
      trial.costs = {kept & 1 ? 10e-6 : 0, kept & 2 ? 10e-9 : 0, 0, kept & 4 ? 1e-9 : 0};
      trial.contended = contended;
      trial.variant.lockstep = true;  // both alignments then lose that time
      const platforms::Costs& costs = trial.costs;
      INFO(trial.describe());
      CHECK(close(trial.run().time, 8 * costs.t_s + (contended ? 10 : 8) * 256 * costs.t_w + 4 * 8192 * costs.t_flop));
    }
}

TEST_CASE("the reference runs give the right product") {
  for (const ReferenceRun& reference : reference_runs) {
    Trial trial = reference.trial();
    trial.sizes = {3L * reference.q, 3L * reference.q, 3L * reference.q};
    trial.semiring = &algorithms::plus_times;
    trial.contended = true;
    const auto result = trial.run();
    CHECK(result.verified);
    CHECK(result.error < 1e-13);
  }
}
