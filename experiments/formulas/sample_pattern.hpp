#pragma once

#include <cstdint>
#include <optional>

#include "experiments/formulas/terms.hpp"

namespace experiments {

/// What all of some samples have in common, such as a side that divides n. A formula from them says nothing of values
/// that break the pattern, so it is checked on those that keep it.
class SamplePattern {
 public:
  SamplePattern(const std::vector<Sample>& samples, Side side);

  bool n_varies() const { return n_varies_; }
  bool p_varies() const { return p_varies_; }

  /// At the next side, or else at one about twice as long, with small blocks. Where all samples have one order, that
  /// stays, and no larger side may suit it.
  std::optional<Sample> with_more_processors(Sample sample, bool is_next) const;
  /// With blocks of two rows where possible, since few programs handle blocks of one row.
  Sample with_small_blocks(const Sample& sample) const { return with_order(sample, 2 * sample.side); }
  /// At the least order that is `least` or more.
  Sample with_order(Sample sample, double least) const;
  /// The pattern in words, such as `n is a multiple of sqrt(p)`.
  std::vector<std::string> conditions() const;

 private:
  Sample with_larger_side(Sample sample, bool is_next) const;

  Side side_;
  bool n_varies_ = false, p_varies_ = false;
  /// Every side is a multiple of `side_step_`, and a power of `side_base_` unless that is 0.
  std::int64_t side_step_ = 0, side_base_ = 0;
  /// Every order is a multiple of `order_step_` times the side where `side_divides_`, and else of `order_step_`.
  std::int64_t order_step_ = 0;
  bool side_divides_ = false, square_divides_ = false, orders_double_ = false, orders_are_squares_ = false;
};

}  // namespace experiments
