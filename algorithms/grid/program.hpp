#pragma once

#include <atomic>
#include <vector>

#include "algorithms/grid/worker.hpp"

namespace algorithms {

/// What one processor ends with.
struct Part {
  /// Its blocks of C: none, one, or after `gather` all.
  std::vector<TilePointer> tiles;
  double peak_words = 0;
};

/// The program of every processor, on every engine: take the inputs, run the algorithm, hand in the result.
Part run_program(simulator::Processor& processor, const Problem& problem);

/// The same, from blocks that were cut beforehand so that a real machine does not time the cutting.
Part run_program(simulator::Processor& processor, const Problem& problem, std::vector<TilePointer> inputs);
std::vector<TilePointer> input_tiles(const Problem& problem, Rank rank);

/// Does the deferred arithmetic of the tiles, and puts them together. `done` counts the blocks of C.
Matrix assemble_product(const Problem& problem, std::vector<TilePointer> tiles, int threads,
                        std::atomic<double>* done = nullptr);

// Sends the blocks out from processor 0 for `scatter`, and back for `gather`. A barrier separates each from the
// algorithm.

/// Processor 0 begins with the shares of all, in order of rank, and everyone ends with its own.
void scatter_inputs(Worker& self, std::vector<Block>& blocks);
/// Everyone begins with its share of C, and processor 0 ends with all.
void gather_product(Worker& self, std::vector<Block>& blocks);

}  // namespace algorithms
