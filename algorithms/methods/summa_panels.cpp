#include "algorithms/methods/summa.hpp"

#include "platforms/base/limits.hpp"

namespace algorithms {
namespace {

double rest_of_block(const Partition& blocks, double position) {
  return blocks[blocks.part_at(position)].end() - position;
}

int count_within_blocks(const Partition& a, const Partition& b, double width) {
  int count = 0;
  for (double begin = 0; begin < std::min(a.length(), b.length());) {
    const double room = std::min(rest_of_block(a, begin), rest_of_block(b, begin));
    count += static_cast<int>(std::ceil(room / width));
    begin += room;
  }
  return count;
}

// `cut` gives an owner's view of its part, and `join` makes one tile of all parts.
template <class Cut, class Join>
Block broadcast_panel(const Line& line, const Partition& blocks, Extent panel, bool spans, const Cut& cut,
                      const Join& join) {
  const auto from = [&](int owner, Extent part) {
    return line.broadcast(line.position() == owner ? cut(part) : Block(), owner);
  };
  // The edges of fractional blocks are rounded, so the owners are looked up a little inside the panel.
  const double margin = spans ? 1e-6 : panel.size / 2;
  const int first = blocks.part_at(panel.begin + margin);
  const int last = spans ? blocks.part_at(panel.end() - margin) : first;
  if (first == last) return from(first, panel);
  std::vector<Block> parts;
  for (int owner = first; owner <= last; ++owner) parts.push_back(from(owner, panel.within(blocks[owner])));
  return line.self().hold_instead(join(tiles_of(parts, 0, last - first + 1)), parts);
}

}  // namespace

constinit const platforms::Setting panel_setting{
    .name = "panel",
    .kind = platforms::Kind::count,
    .help = "SUMMA's panel width; the widest that lies within a block unless given",
    .least = 1,
    .most = platforms::limits::matrix_side};

Panels::Panels(const Plan& plan)
    : a_(plan.cols_of('A')),
      b_(plan.rows_of('B')),
      end_(std::min(a_.length(), b_.length())),
      given_width_(static_cast<double>(*plan.variant.count(panel_setting))),
      spans_(given_width_ > static_cast<double>(widest_within_blocks(plan))),
      all_of_mean_width_(!spans_ && plan.variant.partitioning == Partitioning::fractional) {
  const auto inner = static_cast<double>(plan.sizes.inner);
  if (plan.variant.partitioning == Partitioning::fractional) end_ = inner;
  if (spans_) {
    count_ = static_cast<int>(std::ceil(end_ / width_));
  } else if (all_of_mean_width_) {
    count_ = count_within_blocks({inner, plan.a_cols, Partitioning::uneven}, {inner, plan.b_rows, Partitioning::uneven},
                                 width_);
    width_ = end_ / count_;
  } else {
    count_ = count_within_blocks(a_, b_, width_);
  }
}

Index Panels::widest_within_blocks(const Plan& plan) {
  return static_cast<Index>(std::ceil(std::min(plan.cols_of('A').largest(), plan.rows_of('B').largest())));
}

Extent Panels::after(Extent panel) const {
  const double begin = panel.end();
  if (all_of_mean_width_) return {begin, width_};
  if (spans_ || begin >= end_) return {begin, std::min(width_, end_ - begin)};
  return {begin, std::min({width_, rest_of_block(a_, begin), rest_of_block(b_, begin)})};
}

Extent Panels::at(int number) const {
  Extent panel = after({});
  while (number-- > 0) panel = after(panel);
  return panel;
}

double Panels::width_of_first(int count) const {
  if (spans_ || all_of_mean_width_) return std::min(end_, count * width_);
  double end = 0;
  while (count > 0 && end < end_) {
    const double room = std::min(rest_of_block(a_, end), rest_of_block(b_, end));
    end += std::min(room, count * width_);
    count -= static_cast<int>(std::ceil(room / width_));
  }
  return end;
}

bool Panels::are_even() const {
  const auto suits = [&](const Partition& blocks) {
    const double side = blocks.largest();
    return blocks.is_even() && std::fmod(std::max(side, given_width_), std::min(side, given_width_)) == 0;
  };
  return suits(a_) && suits(b_) && std::fmod(end_, given_width_) == 0 &&
         (!all_of_mean_width_ || width_ == given_width_);
}

Block Panels::broadcast_cols(const Step& step, const Line& row, const Block& a, Extent panel) const {
  step.phase("broadcast", "A");
  if (step.is_idle()) return {};
  return broadcast_panel(
      row, a_, panel, spans_, [&](Extent part) { return a.cols(part); },
      [&](std::vector<TilePointer> parts) { return bundle_of(std::move(parts), a.rows(), panel); });
}

Block Panels::broadcast_rows(const Step& step, const Line& column, const Block& b, Extent panel) const {
  step.phase("broadcast", "B");
  if (step.is_idle()) return {};
  return broadcast_panel(
      column, b_, panel, spans_, [&](Extent part) { return b.rows(part); },
      [&](std::vector<TilePointer> parts) { return bundle_of(std::move(parts), panel, b.tile()->cols); });
}

}  // namespace algorithms
