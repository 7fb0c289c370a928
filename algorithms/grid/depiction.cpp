#include "algorithms/grid/depiction.hpp"

#include <fmt/core.h>

#include "algorithms/matrices/tile.hpp"

namespace algorithms {
namespace {

std::string part_in_words(std::string_view line, Extent own, Extent whole) {
  if (own.size == whole.size) return "";
  return own.size == 1 ? fmt::format("{} {}", line, own.begin)
                       : fmt::format("{}s {} to {}", line, own.begin, own.end() - 1);
}

void append_depictions(const Tile& tile, const Plan& plan, std::vector<Depiction>& all) {
  for (const TilePointer& part : tile.parts) append_depictions(*part, plan, all);
  if (!tile.parts.empty()) return;
  const auto [matrix, row, col] = tile.name;
  // Padding counts among the terms.
  const double terms = std::min(plan.cols_of('A')[plan.a_cols - 1].end(), plan.rows_of('B')[plan.b_rows - 1].end());
  Depiction& depiction = all.emplace_back(Depiction{tile.label(),
                                                    part_in_words("row", tile.rows, plan.rows_of(matrix)[row]) +
                                                        part_in_words("column", tile.cols, plan.cols_of(matrix)[col]),
                                                    matrix == 'C' && tile.summed < terms});
  if (!tile.values) return;
  depiction.cols = static_cast<int>(tile.cols.size);
  depiction.values.resize(static_cast<std::size_t>(tile.rows.size * tile.cols.size));
  const double* numbers = tile.values->read();
  for (std::size_t at = 0; at < static_cast<std::size_t>(tile.words); ++at)
    depiction.values[(static_cast<std::size_t>(tile.first_word) + at) % depiction.values.size()] = numbers[at];
}

}  // namespace

std::vector<Depiction> depictions_of(const simulator::Buffer& buffer, const Plan& plan) {
  std::vector<Depiction> all;
  append_depictions(static_cast<const Tile&>(buffer), plan, all);
  return all;
}

}  // namespace algorithms
