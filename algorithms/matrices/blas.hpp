#pragma once

#include "algorithms/matrices/matrix.hpp"

namespace algorithms {

/// OpenBLAS is loaded at first use, since that takes as long as many a run. Do it before forking processes that need
/// it.
void load_blas();

/// C ← C + A·B, each row by row, on one core.
void blas_multiply_add(Index rows, Index inner, Index cols, const double* a, const double* b, double* c);

}  // namespace algorithms
