#include "algorithms/matrices/matrix.hpp"

namespace algorithms {
namespace {

// AVX-512 multiplies and converts 64-bit integers in vectors. The numbers are the same either way.
#ifdef __x86_64__
[[gnu::target_clones("arch=x86-64-v4", "default")]]
#endif
void draw_elements(platforms::RandomStream random, Index first, Index count, double* into) {
  for (Index k = 0; k < count; ++k) into[k] = 2 * random.uniform(first + k) - 1;
}

}  // namespace

void RandomMatrix::read(Index row, Index first_col, Index count, double* into) const {
  draw_elements(random_, row * cols() + first_col, count, into);
}

void SmallWholeMatrix::read(Index row, Index first_col, Index count, double* into) const {
  for (Index k = 0; k < count; ++k) into[k] = static_cast<double>(random_.bits(row * cols() + first_col + k) % 5);
}

}  // namespace algorithms
