#pragma once

#include <cstdlib>
#include <vector>

#include "algorithms/grid/worker.hpp"

namespace algorithms {

/// Directions of a shift, to be multiplied by its distance.
constexpr int left = -1, up = -1;

/// A block on its way out and another on its way in.
class Shift {
 public:
  /// No shift: the block stays.
  Shift() = default;
  Shift(Worker& self, const Block& block, Rank to, Rank from)
      : self_(&self), sending_(self.post_send(to, block)), receiving_(self.processor().post_receive(from)) {}

  explicit operator bool() const { return self_ != nullptr; }
  /// Waits, and replaces the block that left with the one that came.
  void finish(Block& block) {
    if (self_) block = arrival();
  }
  /// Waits, and gives the block that came.
  Block arrival() {
    self_->processor().wait(sending_);
    return self_->finish_receive(receiving_);
  }

 private:
  Worker* self_ = nullptr;
  simulator::Processor::Request *sending_ = nullptr, *receiving_ = nullptr;
};

/// Whether a line holds the pieces of an all-gather or a reduce-scatter as one run, and not one by one.
bool doubles_or_halves(const collectives::Method& method);

class Line;

/// A block that is to be shifted along a line.
struct Moving {
  const Line& line;
  Block& block;
  int distance;
};

/// A row, column or other line of the grid, and its collectives. All its members must call them together.
class Line {
 public:
  Line(Worker& self, int size, int position, int stride)
      : self_(self), size_(size), position_(position), stride_(stride) {}

  Worker& self() const { return self_; }
  int size() const { return size_; }
  int position() const { return position_; }
  /// With the line cut into groups of `size` neighbours: this member's group, and those at its place in every group.
  Line group(int size) const { return {self_, size, position_ % size, stride_}; }
  Line across_groups(int size) const { return {self_, size_ / size, position_ / size, stride_ * size}; }

  /// Every block moves so many places, around the ends.
  void shift(Block& block, int distance) const { start_shift(block, distance).finish(block); }
  Shift start_shift(const Block& block, int distance) const {
    if (distance == 0 || (std::abs(distance) >= size_ && distance % size_ == 0)) return {};
    return {self_, block, rank_at(position_ + distance), rank_at(position_ - distance)};
  }
  Moving moving(Block& block, int distance) const { return {*this, block, distance}; }
  /// A shift before the first step, as a phase of its own.
  void align(Block& block, int distance) const {
    self_.phase("align", block.matrix());
    shift(block, distance);
  }

  /// Gives every member the root's block, by the run's kind of broadcast. The root keeps its own.
  Block broadcast(const Block& block, int root) const;
  /// Gives the root the sum of all blocks, and the others nothing.
  Block reduce(Block block, int root) const;
  /// Gives every member all blocks, in order of position.
  std::vector<Block> all_gather(Block block) const;
  /// Gives every member the block of which each has the piece with its own number.
  Block all_gather_pieces(Block piece) const;
  /// Gives every member the piece with its own number of the sum of all blocks.
  Block reduce_scatter(Block block) const;

  /// Of the member at a position, counted around the ends.
  Rank rank_at(int position) const {
    if (position < 0 || position >= size_) position = (position % size_ + size_) % size_;
    return self_.rank() + (position - position_) * stride_;
  }

 private:
  collectives::Member member(int root) const;
  /// Carries out the method on one block for each of its pieces.
  void follow(const collectives::Method& method, std::span<Block> pieces, int root) const;

  Worker& self_;
  int size_, position_, stride_;
};

}  // namespace algorithms
