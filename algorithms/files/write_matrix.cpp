#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "algorithms/files/matrix_file.hpp"

namespace algorithms {

void write_matrix(std::ostream& out, const Matrix& matrix) {
  for (Index row = 0; row < matrix.rows(); ++row)
    out << fmt::format("{}\n", fmt::join(std::span(&matrix(row, 0), matrix.cols()), ","));
}

}  // namespace algorithms
