#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "platforms/base/random.hpp"

namespace algorithms {

using Index = std::int64_t;

/// An input matrix, read a piece of a row at a time.
class MatrixSource {
 public:
  MatrixSource(Index rows, Index cols) : rows_(rows), cols_(cols) {}
  virtual ~MatrixSource() = default;

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  virtual void read(Index row, Index first_col, Index count, double* into) const = 0;

 private:
  Index rows_, cols_;
};

/// Stored row by row.
class Matrix final : public MatrixSource {
 public:
  Matrix(Index rows, Index cols, double fill = 0) : MatrixSource(rows, cols), values_(rows * cols, fill) {}
  Matrix(Index rows, Index cols, std::vector<double> values) : MatrixSource(rows, cols), values_(std::move(values)) {}

  double& operator()(Index row, Index col) { return values_[row * cols() + col]; }
  const double& operator()(Index row, Index col) const { return values_[row * cols() + col]; }
  const std::vector<double>& values() const { return values_; }

  void read(Index row, Index first_col, Index count, double* into) const override {
    std::copy_n(&(*this)(row, first_col), count, into);
  }

 private:
  std::vector<double> values_;
};

/// Uniform in [−1, 1). An element is computed when it is read, and depends on the seed and its place alone.
class RandomMatrix final : public MatrixSource {
 public:
  RandomMatrix(Index rows, Index cols, platforms::RandomStream random) : MatrixSource(rows, cols), random_(random) {}

  void read(Index row, Index first_col, Index count, double* into) const override;

 private:
  platforms::RandomStream random_;
};

/// Likewise, with whole numbers from 0 to 4.
class SmallWholeMatrix final : public MatrixSource {
 public:
  SmallWholeMatrix(Index rows, Index cols, platforms::RandomStream random)
      : MatrixSource(rows, cols), random_(random) {}

  void read(Index row, Index first_col, Index count, double* into) const override;

 private:
  platforms::RandomStream random_;
};

}  // namespace algorithms
