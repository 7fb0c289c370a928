#pragma once

#include "experiments/formats/cells.hpp"
#include "experiments/formats/matrix_file.hpp"

namespace formats {

bool is_matrix_market(const DataFile& file);

/// A factor has 0 where the file has no entry, and an entry may not be repeated.
/// A graph has infinity there and for an array's zeros, and keeps the least of repeated entries.
enum class MarketUse { factor, graph };

/// Not left to CHOLMOD, which names no line in its errors, accepts NaN and entries past the stated number, shifts a
/// file that has an index 0, and fills a symmetric pattern with values of its own.
Matrix read_matrix_market(const DataFile& file, MarketUse use);

}  // namespace formats
