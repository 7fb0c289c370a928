#pragma once

// Sends the blocks out from processor 0 for `scatter`, and back for `gather`. A barrier separates each from the
// algorithm.

#include "algorithms/grid/worker.hpp"

namespace algorithms {

/// Processor 0 begins with the shares of all, in order of rank, and everyone ends with its own.
void scatter_inputs(Worker& self, std::vector<Block>& blocks);
/// Everyone begins with its share of C, and processor 0 ends with all.
void gather_product(Worker& self, std::vector<Block>& blocks);

}  // namespace algorithms
