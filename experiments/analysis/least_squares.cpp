#include "experiments/analysis/least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace experiments {
namespace {

double dot_of_columns(const Column& a, const Column& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

struct Projection {
  std::vector<double> weights;
  double distance = 0;
};

// Modified Gram–Schmidt. A column that those before it can stand in for gets the weight 0.
Projection project_onto(std::vector<Column> columns, const Column& target) {
  const std::size_t count = columns.size();
  std::vector<double> lengths(count);
  std::ranges::transform(columns, lengths.begin(), length_of);
  columns.push_back(target);
  std::vector<std::vector<double>> share(count, std::vector<double>(count + 1));
  for (std::size_t pivot = 0; pivot < count; ++pivot) {
    const Column& axis = columns[pivot];
    if (length_of(axis) <= 1e-7 * lengths[pivot]) continue;
    for (std::size_t later = pivot + 1; later <= count; ++later) {
      share[pivot][later] = dot_of_columns(axis, columns[later]) / dot_of_columns(axis, axis);
      for (std::size_t row = 0; row < axis.size(); ++row) columns[later][row] -= share[pivot][later] * axis[row];
    }
  }
  Projection projection{std::vector<double>(count), length_of(columns.back())};
  for (std::size_t pivot = count; pivot-- > 0;) {
    projection.weights[pivot] = share[pivot][count];
    for (std::size_t later = pivot + 1; later < count; ++later)
      projection.weights[pivot] -= share[pivot][later] * projection.weights[later];
  }
  return projection;
}

}  // namespace

double length_of(const Column& column) { return std::sqrt(dot_of_columns(column, column)); }

// The best solution is the unconstrained one of some subset. A column is taken only if it gains more than rounding.
std::vector<double> non_negative_least_squares(const std::vector<Column>& columns, const Column& target) {
  Projection best{std::vector<double>(columns.size()), length_of(target)};
  for (unsigned subset = 1; subset < 1U << columns.size(); ++subset) {
    std::vector<Column> chosen = columns;
    for (std::size_t column = 0; column < columns.size(); ++column)
      if ((subset >> column & 1U) == 0) std::ranges::fill(chosen[column], 0);
    Projection trial = project_onto(std::move(chosen), target);
    if (std::ranges::min(trial.weights) >= 0 && trial.distance < best.distance - 1e-14 * length_of(target))
      best = std::move(trial);
  }
  return best.weights;
}

double distance_from_span(const Column& column, const std::vector<Column>& others) {
  return project_onto(others, column).distance;
}

}  // namespace experiments
