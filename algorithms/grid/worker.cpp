#include "algorithms/grid/worker.hpp"

#include "algorithms/grid/step.hpp"

namespace algorithms {

TilePointer Problem::tile(const BlockPart& part) const {
  const MatrixSource* source = part.matrix == 'A' ? a : part.matrix == 'B' ? b : nullptr;
  const Extent rows = plan.rows_of(part.matrix)[part.row], cols = plan.cols_of(part.matrix)[part.col];
  std::optional<Packets> piece;
  if (part.pieces > 1) piece = plan.packets_of(rows.size * cols.size, part.pieces).packets(part.piece);
  return cut_tile({part.matrix, part.row, part.col}, rows, cols, source, a ? semiring : nullptr, piece);
}

Worker::Worker(simulator::Processor& processor, const Problem& problem)
    : processor_(processor), problem_(problem), rank_(processor.rank()), place_(place_of(problem.plan, rank_)) {
  if (processor.is_watched()) memory_.blocks = &held_;
}

Rank Worker::rank_at(const Place& place) const {
  Rank rank = 0;
  for (std::size_t axis = 0; axis < plan().grid.size(); ++axis) rank = rank * plan().grid[axis] + place[axis];
  return rank;
}

Line Worker::line(int axis) {
  int stride = 1;
  for (std::size_t later = axis + 1; later < plan().grid.size(); ++later) stride *= plan().grid[later];
  return {*this, plan().grid[axis], place_[axis], stride};
}

Line Worker::row() { return line(static_cast<int>(plan().grid.size()) - 1); }
Line Worker::column() { return line(static_cast<int>(plan().grid.size()) - 2); }

void Worker::phase(std::string_view name, std::string_view subject, int step) {
  if (variant().lockstep) processor_.barrier();
  if (memory_.blocks) show_holdings();
  processor_.begin({name, subject, step});
}

Steps Worker::steps(int count) { return {*this, count, count}; }
Steps Worker::steps(int own, int longest) { return {*this, own, longest}; }

void Worker::carry(Block& block, const Place& from, const Place& to) {
  if (from == to) return;
  if (place_ == from) send(rank_at(to), std::exchange(block, {}));
  if (place_ == to) block = receive(rank_at(from));
}

Block Worker::hold_instead(TilePointer tile, std::span<Block> parts) {
  for (Block& part : parts) part = {};
  return hold(std::move(tile));
}

void Worker::unbundle(Block bundle, std::span<Block> blocks, int first) {
  const TilePointer tile = bundle.tile();
  bundle = {};
  for (const TilePointer& part : tile->parts) blocks[first++ % blocks.size()] = hold(part);
}

[[gnu::noinline]] void Worker::show_holdings() {
  for (const Block* block : held_) processor_.show(simulator::Role::held, block->tile());
}

void Worker::start_multiplying(Block& c, const Block& a, const Block& b) {
  if (memory_.blocks)
    for (const Block* operand : {&a, &b}) processor_.show(simulator::Role::operand, operand->tile());
  processor_.start_computing(platforms::Work::product(a.rows().size, a.tile()->cols.size, b.tile()->cols.size));
  algorithms::multiply_add(c.tile(), a.tile(), b.tile(), *problem_.semiring);
  work_out_unless_deferred(c);
}

void Worker::add(Block& c, const Block& x) {
  processor_.start_computing(x.words());
  algorithms::add(c.tile(), *x.tile(), *problem_.semiring);
  work_out_unless_deferred(c);
  processor_.finish_computing();
}

void Worker::work_out_unless_deferred(const Block& c) const {
  if (!processor_.defers_arithmetic() && c.tile()->values) c.tile()->values->read();
}

}  // namespace algorithms
