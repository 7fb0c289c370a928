#include "algorithms/matrices/blas.hpp"
#include "algorithms/matrices/semiring.hpp"

namespace algorithms {
namespace {

void add_elements(Index count, const double* x, double* c) {
  for (Index i = 0; i < count; ++i) c[i] += x[i];
}

}  // namespace

const Semiring plus_times{0, blas_multiply_add, add_elements};

}  // namespace algorithms
