#pragma once

#include <optional>
#include <vector>

namespace experiments {

/// The extra digits tell a constant from the rounding of n³.
using Vector = std::vector<long double>;

long double squared_length(const Vector& vector);

struct LeastSquares {
  /// Absent if the columns are linearly dependent.
  std::optional<Vector> weights;
  long double squared_error;
};

/// The x that brings Σ x[j]·columns[j] nearest to `target`. A column is dependent if no more than `tolerance` of its
/// length lies outside the span of the others.
LeastSquares least_squares(const std::vector<Vector>& columns, const Vector& target, long double tolerance = 1e-7L);

/// The same with x ≥ 0. It tries every subset, so the columns must be few.
std::vector<double> non_negative_least_squares(const std::vector<Vector>& columns, const Vector& target);

}  // namespace experiments
