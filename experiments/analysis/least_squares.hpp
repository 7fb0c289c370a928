#pragma once

#include <vector>

namespace experiments {

using Column = std::vector<double>;

double length_of(const Column& column);

/// The x ≥ 0 that brings Σ x[j]·columns[j] nearest to `target`. It tries every subset, so the columns must be few.
std::vector<double> non_negative_least_squares(const std::vector<Column>& columns, const Column& target);

/// The length of the part of `column` that no combination of `others` can stand in for.
double distance_from_span(const Column& column, const std::vector<Column>& others);

}  // namespace experiments
