#pragma once

#include "algorithms/grid/plan.hpp"
#include "algorithms/grid/step.hpp"

namespace algorithms {

extern const platforms::Setting panel_setting;

/// SUMMA's panels in order: runs of the inner dimension. One that is no wider than the blocks is cut short where a
/// block of A or of B ends. A wider one spans blocks.
class Panels {
 public:
  explicit Panels(const Plan& plan);

  /// The widest panel that does not span blocks.
  static Index widest_within_blocks(const Plan& plan);

  int count() const { return count_; }
  Extent after(Extent panel) const;
  Extent at(int number) const;
  double total_width() const { return end_; }
  double width_of_first(int count) const;
  /// Whether all are equally wide, and are each a part of one block or a number of whole blocks.
  bool are_even() const;

  /// Each gives every member of the line the panel. Its owners broadcast their parts in turn.
  Block broadcast_cols(const Step& step, const Line& row, const Block& a, Extent panel) const;
  Block broadcast_rows(const Step& step, const Line& column, const Block& b, Extent panel) const;

 private:
  Partition a_, b_;
  double end_, given_width_, width_ = given_width_;
  bool spans_;
  /// In the idealised run there are as many panels as with whole columns, all of the mean width.
  bool all_of_mean_width_;
  int count_ = 0;
};

// SUMMA's choice of grid, panel and copies.

void summa_arrange(Plan& plan, int processors);
std::vector<platforms::Given> summa_arrangements(const Sizes& sizes, int processors, const platforms::Given& fixed);

}  // namespace algorithms
