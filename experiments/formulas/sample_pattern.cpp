#include "experiments/formulas/sample_pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace experiments {
namespace {

bool is_power(double value, double base) {
  while (value > 1 && std::fmod(value, base) == 0) value /= base;
  return value == 1;
}

bool is_square(double value) { return std::fmod(std::sqrt(value), 1) == 0; }

}  // namespace

SamplePattern::SamplePattern(const std::vector<Sample>& samples, Side side) : side_(std::move(side)) {
  const auto all = [&](const auto& holds) { return std::ranges::all_of(samples, holds); };
  n_varies_ = !all([&](const Sample& one) { return one.n == samples[0].n; });
  p_varies_ = !all([&](const Sample& one) { return one.p == samples[0].p; });
  side_divides_ = all([](const Sample& one) { return std::fmod(one.n, one.side) == 0; });
  square_divides_ = side_.root > 1 && all([](const Sample& one) { return std::fmod(one.n, one.side * one.side) == 0; });
  orders_double_ = all([](const Sample& one) { return is_power(one.n, 2); });
  orders_are_squares_ = all([](const Sample& one) { return is_square(one.n); });
  for (const Sample& one : samples) {
    side_step_ = std::gcd(side_step_, std::llround(one.side));
    order_step_ = std::gcd(order_step_, std::llround(side_divides_ ? one.n / one.side : one.n));
  }
  for (std::int64_t base = 2; base <= side_step_ && side_base_ == 0; ++base)
    if (all([&](const Sample& one) { return is_power(one.side, static_cast<double>(base)); })) side_base_ = base;
}

Sample SamplePattern::with_larger_side(Sample sample, bool is_next) const {
  // Twice the side and a step is odd where it may be, which tells a rounded logarithm from a plain one.
  const double side = side_base_ > 0 ? sample.side * static_cast<double>(side_base_)
                                     : sample.side * (is_next ? 1 : 2) + static_cast<double>(side_step_);
  return {sample.n, std::round(sample.p * std::pow(side / sample.side, side_.root)), side};
}

std::optional<Sample> SamplePattern::with_more_processors(Sample sample, bool is_next) const {
  sample = with_larger_side(sample, is_next);
  if (n_varies_) return with_small_blocks(sample);
  const auto suits_order = [&] { return with_order(sample, sample.n).n == sample.n; };
  while (!suits_order() && sample.side < sample.n) sample = with_larger_side(sample, true);
  return suits_order() ? std::optional(sample) : std::nullopt;
}

Sample SamplePattern::with_order(Sample sample, double least) const {
  const std::int64_t side = std::llround(sample.side);
  const auto step =
      static_cast<double>(std::lcm(order_step_ * (side_divides_ ? side : 1), square_divides_ ? side * side : 1));
  sample.n = std::ceil(least / step) * step;
  while ((orders_double_ && is_power(step, 2) && !is_power(sample.n, 2)) ||
         (orders_are_squares_ && !is_square(sample.n)))
    sample.n += step;
  return sample;
}

std::vector<std::string> SamplePattern::conditions() const {
  std::vector<std::string> conditions;
  if (p_varies_ && side_base_ > 0)
    conditions.push_back(fmt::format("{} is a power of {}", side_.text, side_base_));
  else if (p_varies_ && side_step_ > 1)
    conditions.push_back(fmt::format("{} is a multiple of {}", side_.text, side_step_));
  if (n_varies_ && orders_double_) conditions.emplace_back("n is a power of 2");
  if (n_varies_ && orders_are_squares_) conditions.emplace_back("n is a square");
  const std::string factor = order_step_ > 1 ? fmt::format("{}*", order_step_) : "";
  const std::string square = side_.text == "sqrt(p)" ? "p" : side_.text + "^2";
  if (side_divides_)
    conditions.push_back(
        fmt::format("n is a multiple of {}{}{}", factor, side_.text, square_divides_ ? " and of " + square : ""));
  else if (n_varies_ && order_step_ > 1)
    conditions.push_back(fmt::format("n is a multiple of {}", order_step_));
  return conditions;
}

}  // namespace experiments
