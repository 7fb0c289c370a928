#include "experiments/formulas/least_squares.hpp"

#include "tests/support/testing.hpp"

using namespace experiments;

// Through (0,0), (1,2) and (2,1), the normal equations give y = 1/2 + x/2, which misses by -1/2, 1 and -1/2.
TEST_CASE("a line is fitted, however small the unit of one column is") {
  const auto [weights, squared_error] = least_squares({{1, 1, 1}, {0, 1e-20, 2e-20}}, {0, 2, 1});
  CHECK(weights.value()[0] == doctest::Approx(0.5));
  CHECK(weights.value()[1] == doctest::Approx(0.5e20));
  CHECK(squared_error == doctest::Approx(1.5));
}

// The columns span only the constants, so the error is that about the mean of 1.
TEST_CASE("dependent columns have no weights, but still a distance from the target") {
  const auto [weights, squared_error] = least_squares({{1, 1, 1}, {0, 0, 0}, {3, 3, 3}}, {0, 2, 1});
  CHECK_FALSE(weights.has_value());
  CHECK(squared_error == doctest::Approx(2));
}

// y = 3 - x fits exactly. With no slope below zero, the best is the mean.
TEST_CASE("a weight that would be negative is zero") {
  const std::vector<double> weights = non_negative_least_squares({{1, 1, 1}, {0, 1, 2}}, {3, 2, 1});
  CHECK(weights[0] == doctest::Approx(2));
  CHECK(weights[1] == 0);
}
