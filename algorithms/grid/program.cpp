#include "algorithms/grid/program.hpp"

#include <cmath>

#include "algorithms/matrices/on_all_cores.hpp"

namespace algorithms {
namespace {

void append_inputs(const Problem& problem, Rank rank, std::vector<TilePointer>& tiles) {
  const Share share = share_of(problem.plan, rank);
  for (const auto& part : {share.a, share.b})
    if (part) tiles.push_back(problem.tile(*part));
}

}  // namespace

std::vector<TilePointer> input_tiles(const Problem& problem, Rank rank) {
  std::vector<TilePointer> tiles;
  if (!problem.plan.variant.scatter)
    append_inputs(problem, rank, tiles);
  else if (rank == 0)
    for (Rank owner = 0; owner < problem.plan.processors(); ++owner) append_inputs(problem, owner, tiles);
  return tiles;
}

Part run_program(simulator::Processor& processor, const Problem& problem) {
  return run_program(processor, problem, input_tiles(problem, processor.rank()));
}

Part run_program(simulator::Processor& processor, const Problem& problem, std::vector<TilePointer> inputs) {
  Worker self(processor, problem);
  std::vector<Block> blocks;
  blocks.reserve(inputs.size());
  for (TilePointer& tile : inputs) blocks.push_back(self.hold(std::move(tile)));
  if (self.variant().scatter) scatter_inputs(self, blocks);

  Block a, b;
  for (Block& block : blocks) (block.tile()->name.matrix == 'A' ? a : b) = std::move(block);
  blocks.clear();
  if (Block c = problem.plan.algorithm->multiply(self, std::move(a), std::move(b))) blocks.push_back(std::move(c));

  if (self.variant().gather) gather_product(self, blocks);
  self.show_holdings();
  Part part{.peak_words = self.peak_words()};
  for (const Block& block : blocks) part.tiles.push_back(block.tile());
  return part;
}

Matrix assemble_product(const Problem& problem, std::vector<TilePointer> tiles, int threads,
                        std::atomic<double>* done) {
  const Sizes& sizes = problem.plan.sizes;
  Matrix product(sizes.rows, sizes.cols, NAN);  // a block that nobody delivers fails the check
  // The pieces of a block share their terms, which are let go once all have been worked out.
  std::ranges::stable_sort(tiles, {},
                           [](const TilePointer& tile) { return std::pair(tile->name.row, tile->name.col); });
  constexpr double flops_worth_a_thread = 1e7;
  on_all_cores(std::ssize(tiles), sizes.flops() < flops_worth_a_thread ? 1 : threads, [&](Index at) {
    const TilePointer tile = std::move(tiles[at]);
    copy_into(product, *tile);
    if (done) *done += 1.0 / tile->packets_in_all;
  });
  return product;
}

}  // namespace algorithms
