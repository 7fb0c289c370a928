#include <cblas.h>

#include "algorithms/matrices/semiring.hpp"

namespace algorithms {
namespace {

// Cores work on different blocks instead, so that rounding does not depend on how many there are. After a fork this
// call would start OpenBLAS's threads again, and they spin.
[[gnu::constructor]] void keep_blas_to_one_thread() { openblas_set_num_threads(1); }

void blas_multiply_add(Index rows, Index inner, Index cols, const double* a, const double* b, double* c) {
  const auto m = static_cast<int>(rows), k = static_cast<int>(inner), n = static_cast<int>(cols);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 1, c, n);
}

void add_elements(Index count, const double* x, double* c) {
  for (Index i = 0; i < count; ++i) c[i] += x[i];
}

}  // namespace

const Semiring plus_times{0, blas_multiply_add, add_elements};

}  // namespace algorithms
