#include "experiments/formulas/term_search.hpp"

#include <cmath>

#include "experiments/formulas/evaluate.hpp"
#include "tests/support/testing.hpp"

using namespace experiments;

namespace {

const Side square{"sqrt(p)", 2}, cube{"cbrt(p)", 3}, line{"p", 1};

Counts counts_by(const std::string& text, const Side& side) {
  Counts counts;
  for (const double q : {2, 3, 4, 5, 6, 10})
    for (const double n : {60, 120, 180, 240, 300}) {
      const double p = std::pow(q, side.root);
      counts.samples.push_back({n, p, q});
      counts.values.push_back(std::round(*evaluate(text, {{"n", n}, {"p", p}})));
    }
  return counts;
}

Sum sum_of(const std::string& text, const Side& side) { return exact_sum(counts_by(text, side), side).value(); }

}  // namespace

TEST_CASE("a sum is found again as it was written") {
  for (const auto& [text, side] : {std::pair{"2*n^3/p", square},
                                   {"sqrt(p)*ceil(log2(sqrt(p))) + sqrt(p) - 1", square},
                                   {"2*n^3/p + n^2*ceil(log2(cbrt(p)))/p^(2/3)", cube},
                                   {"n^2 - n^2/p", line},
                                   {"3*n^2/2 + 7", line},
                                   {"n^2*ceil(log2(n))/p + 1", line},
                                   {"0", line}})
    CHECK(sum_text(sum_of(text, side), side) == std::string(text));
}

TEST_CASE("counts that are one off have no exact sum, and the nearest is close") {
  Counts counts = counts_by("2*n^3/p", square);
  counts.values[7] += 1;
  CHECK_FALSE(exact_sum(counts, square));
  CHECK(std::abs(value_of(nearest_sum(counts, square), {600, 49, 7}) / (2 * 600. * 600 * 600 / 49) - 1) < 0.01);
}

TEST_CASE("the nearest sum has no term that only mends rounding") {
  for (const double share : {1e-14, 1e-9, 1e-5}) {
    Counts counts = counts_by("2*n^3/p", square);
    for (std::size_t at = 0; at < counts.values.size(); ++at)
      counts.values[at] *= 1.0004 + share * counts.samples[at].p;
    CHECK(sum_text(nearest_sum(counts, square), square) == "2*n^3/p");
  }
}

TEST_CASE("messages of one size are written as t_s + t_w*words") {
  const CostFormula cannon{square, sum_of("2*sqrt(p)", square), sum_of("2*n^2/sqrt(p)", square),
                           sum_of("2*n^3/p", square)};
  CHECK(cannon.text() == "2*n^3/p*t_flop + 2*sqrt(p)*(t_s + t_w*n^2/p)");
  const CostFormula mixed{line, sum_of("ceil(log2(p))", line), sum_of("n - n/p", line)};
  CHECK(mixed.text() == "ceil(log2(p))*t_s + (n - n/p)*t_w");
}

// Those of Cannon, DNS, and the matrix-vector product by rows: W = n^w must keep up with p times each other term.
TEST_CASE("the isoefficiency follows from the term that grows fastest") {
  const auto growth = [](const Side& side, const char* startups, const char* words, const char* flops) {
    return CostFormula{side, sum_of(startups, side), sum_of(words, side), sum_of(flops, side)}.isoefficiency();
  };
  CHECK(growth(square, "2*sqrt(p)", "2*n^2/sqrt(p)", "2*n^3/p") == "p^(3/2)");
  CHECK(growth(cube, "3*ceil(log2(cbrt(p)))", "3*n^2/p^(2/3)*ceil(log2(cbrt(p)))", "2*n^3/p") == "p*log2(p)^3");
  CHECK(growth(line, "ceil(log2(p))", "n - n/p", "2*n^2/p") == "p^2");
  CHECK(growth(line, "p - 1", "n^2 - n^2/p", "2*n^2/p") == "");
  // Repeated squaring: n³ ~ p pays for the start-ups, and the work is log n times that.
  CHECK(growth(line, "ceil(log2(n))", "n^2*ceil(log2(n))/p", "2*n^3*ceil(log2(n))/p") == "p*log2(p)");
  // n·log n ~ p·log p, whatever the logarithm in the work.
  CHECK(growth(line, "ceil(log2(p))", "0", "n*ceil(log2(n))/p") == "p*log2(p)");
  // Only log n outgrows the words, so n must grow like 2^p: some growth is enough, but no power.
  CHECK_FALSE(growth(line, "p", "n", "n*ceil(log2(n))/p"));
}
