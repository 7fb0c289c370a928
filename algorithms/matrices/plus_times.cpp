#include <cblas.h>

#include <mutex>

#include "algorithms/matrices/semiring.hpp"

namespace algorithms {
namespace {

void blas_multiply_add(Index rows, Index inner, Index cols, const double* a, const double* b, double* c) {
  // Cores work on different blocks instead, so that rounding does not depend on how many there are.
  static std::once_flag configured;
  std::call_once(configured, [] {
    if (openblas_get_num_threads() > 1) openblas_set_num_threads(1);
  });
  const auto m = static_cast<int>(rows), k = static_cast<int>(inner), n = static_cast<int>(cols);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 1, c, n);
}

void add_elements(Index count, const double* x, double* c) {
  for (Index i = 0; i < count; ++i) c[i] += x[i];
}

}  // namespace

const Semiring plus_times{0, blas_multiply_add, add_elements};

}  // namespace algorithms
