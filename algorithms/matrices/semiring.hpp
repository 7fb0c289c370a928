#pragma once

#include "algorithms/matrices/matrix.hpp"

namespace algorithms {

/// The arithmetic of a product, on blocks stored row by row without gaps.
struct Semiring {
  /// What adding leaves unchanged.
  double zero;
  /// C ← C + A·B, for A of rows×inner and B of inner×cols.
  void (*multiply_add)(Index rows, Index inner, Index cols, const double* a, const double* b, double* c);
  /// C ← C + X
  void (*add)(Index count, const double* x, double* c);
};

/// The usual product.
extern const Semiring plus_times;
/// Shortest paths: min takes the place of +, and + that of ×.
extern const Semiring min_plus;

}  // namespace algorithms
