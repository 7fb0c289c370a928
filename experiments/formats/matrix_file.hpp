#pragma once

#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "algorithms/matrices/matrix.hpp"

namespace formats {

using algorithms::Index;
using algorithms::Matrix;

struct Operands {
  Matrix a, b;
  /// Readings that were chosen on the user's behalf, such as a skipped header.
  std::vector<std::string> notices;
};

/// A and B from text, CSV or Matrix Market files. Without `b_file`, `a_file` holds n, A and B.
Operands read_operands(const std::filesystem::path& a_file, const std::optional<std::filesystem::path>& b_file);

/// One row a line, comma-separated, at full precision.
void write_matrix(std::ostream& out, const Matrix& matrix);

}  // namespace formats
