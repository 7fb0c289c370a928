#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "algorithms/grid/algorithm.hpp"
#include "algorithms/grid/block.hpp"
#include "simulator/api/processor.hpp"

namespace algorithms {

using simulator::Rank;

/// What is to be multiplied, and how. Without arithmetic there are no matrices.
struct Problem {
  Plan plan;
  const MatrixSource *a = nullptr, *b = nullptr;
  const Semiring* semiring = &plus_times;

  TilePointer tile(const BlockPart& part) const;
};

class Line;
class Steps;

/// One processor, as an algorithm sees it: a place in the grid that computes with blocks and exchanges them.
class Worker {
 public:
  Worker(simulator::Processor& processor, const Problem& problem);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  const Plan& plan() const { return problem_.plan; }
  const Variant& variant() const { return problem_.plan.variant; }
  const Place& place() const { return place_; }
  Rank rank() const { return rank_; }
  Rank rank_at(const Place& place) const;

  /// The processors that differ from this one only along an axis of the grid.
  Line line(int axis);
  /// Along the last axis, and the one before it.
  Line row();
  Line column();

  /// Every processor must begin the same phases in the same order.
  void phase(std::string_view name, std::string_view subject = "", int step = -1);
  /// The algorithm's loop.
  Steps steps(int count);
  /// For a processor that has only `own` steps, and sits out the rest of the longest loop.
  Steps steps(int own, int longest);

  /// The block C(i,j), all zeros.
  Block zero(int i, int j) { return hold(problem_.tile({'C', i, j})); }
  /// C ← C + A·B
  void multiply_add(Block& c, const Block& a, const Block& b) {
    start_multiplying(c, a, b);
    processor_.finish_computing();
  }
  /// C ← C + X
  void add(Block& c, const Block& x);

  void send(Rank to, const Block& block) { processor_.wait(post_send(to, block)); }
  Block receive(Rank from) { return finish_receive(processor_.post_receive(from)); }
  /// Takes the block from one place to another. Processors at neither place do nothing.
  void carry(Block& block, const Place& from, const Place& to);

  // What collectives and steps are made of.
  simulator::Processor& processor() { return processor_; }
  void start_multiplying(Block& c, const Block& a, const Block& b);
  simulator::Processor::Request* post_send(Rank to, const Block& block) {
    return processor_.post_send(to, {block.tile(), block.words()});
  }
  Block finish_receive(simulator::Processor::Request* request) { return hold(processor_.wait(request)); }
  Block hold(TilePointer tile) { return {std::move(tile), memory_}; }
  Block hold(simulator::Payload payload) {
    return hold(std::static_pointer_cast<const Tile>(std::move(payload.buffer)));
  }

  /// Puts a tile in the place of the blocks that it is made of, which make room for it first.
  Block hold_instead(TilePointer tile, std::span<Block> parts);
  /// Holds the parts of a bundle one by one, from `first` on and around the ends.
  void unbundle(Block bundle, std::span<Block> blocks, int first);

  double peak_words() const { return memory_.peak_words; }
  void show_holdings();

 private:
  void work_out_unless_deferred(const Block& c) const;

  simulator::Processor& processor_;
  const Problem& problem_;
  Rank rank_;
  Place place_;
  Memory memory_;
  std::vector<const Block*> held_;
};

}  // namespace algorithms
