#include <algorithm>
#include <array>
#include <span>

#include "experiments/formats/number_table.hpp"
#include "experiments/formats/numbers.hpp"
#include "platforms/base/names.hpp"
#include "platforms/base/text.hpp"

namespace formats {
namespace {

/// What a row at the top of the file looks like.
struct Glimpse {
  explicit Glimpse(const CellReader& reader)
      : line(reader.line()), width(reader.cells().size()), text(reader.text()), first(reader.cells().front()) {
    const auto rest = std::span(reader.cells()).subspan(1).first(std::min<std::size_t>(width - 1, 16));
    if (!rest.empty()) second = rest.front();
    numbers_follow =
        !rest.empty() && std::ranges::all_of(rest, [](auto cell) { return cell_number(cell).has_value(); });
    names_follow = !rest.empty() && std::ranges::none_of(rest, resembles_number);
  }

  bool has_name() const { return numbers_follow && !first.empty() && !resembles_number(first); }

  int line;
  std::size_t width;
  std::string_view text, first, second;
  bool numbers_follow, names_follow;
};

bool heads_labels(const Glimpse& header, const Glimpse& row) {
  if (!row.numbers_follow || row.first.empty()) return false;
  const auto repeats_or_names = [&](std::string_view column) {
    return row.first == column || row.has_name() || row.first == "0" || row.first == "1";
  };
  if (header.width == row.width) {
    constexpr auto corners = std::to_array<std::string_view>({"id", "index", "row", "unnamed: 0"});
    if (header.first.empty()) return header.names_follow || (header.numbers_follow && repeats_or_names(header.second));
    return header.names_follow && (platforms::find_name(header.first, corners) || row.has_name());
  }
  if (header.width + 1 != row.width) return false;
  // R's write.table and printed tables leave the corner out. A title of so many words must not pass for that.
  const bool label_alone_quoted = row.text.starts_with('"') && std::ranges::count(row.text, '"') == 2;
  const bool counts = header.first == "0" && (header.width == 1 || header.second == "1");
  return label_alone_quoted || (header.first == "V1" && row.first == "1") ||
         (header.text.starts_with("  ") && counts && row.text.starts_with("0 "));
}

RowLabels labels_under(const CellReader& header, const Glimpse& row) {
  RowLabels labels{row.line, row.first};
  for (const std::string_view cell : header.cells())
    if (const auto number = cell_number(cell)) labels.column_numbers.push_back(*number);
  if (labels.column_numbers.size() + 1 == row.width) labels.numbers_line = header.line();
  return labels;
}

}  // namespace

void RowLabels::check(const DataFile& file, int line, std::string_view label, std::size_t row) const {
  const auto first = cell_number(first_label), number = cell_number(label);
  if (!first && number)
    throw file.error(first_line, "{} is not a number, though line {} has one there", platforms::in_quotes(first_label),
                     line);
  if (!first || numbers_line == 0) return;
  const auto counted = [&](std::size_t position) { return column_numbers[0] + static_cast<double>(position); };
  const bool columns_count = column_numbers.back() == counted(column_numbers.size() - 1) && column_numbers[0] <= 1;
  if (columns_count && number == *first + static_cast<double>(row)) return;
  if (row < column_numbers.size() && number == column_numbers[row]) return;
  throw file.error(numbers_line, "the first cell is empty; fill it, or if this is a header, number the rows in order");
}

std::optional<RowLabels> find_row_labels(const DataFile& file, Separator separator) {
  constexpr std::size_t rows_asked = 16;
  std::vector<Glimpse> top;
  CellReader reader(file, separator), above(file, separator);
  while (top.size() < rows_asked && reader.next()) {
    top.emplace_back(reader);
    if (top.size() == 1) continue;
    above.next();
    const Glimpse& header = top[top.size() - 2];
    if (heads_labels(header, top.back())) return labels_under(above, top.back());
    if (header.numbers_follow && top.back().numbers_follow && cell_number(header.first)) return std::nullopt;
  }
  // Without a header, one row with a name could be a typing mistake.
  const auto unnamed = std::find_if(
      top.rbegin(), top.rend(), [&](const Glimpse& row) { return !row.has_name() || row.width != top.back().width; });
  if (unnamed - top.rbegin() < 2) return std::nullopt;
  return RowLabels{unnamed.base()->line, unnamed.base()->first};
}

}  // namespace formats
