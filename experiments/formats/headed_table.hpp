#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/formats/cells.hpp"
#include "experiments/formats/numbers.hpp"

namespace formats {

struct Column {
  /// The first is used in messages.
  std::vector<std::string_view> names;
  bool required = false;
};

constexpr std::array<std::string_view, 4> unit_headings{"unit", "units", "time_unit", "time unit"};

/// How many of the unit make a second; nothing if the text is no unit of time.
std::optional<double> units_per_second(std::string_view text);

/// Goes through a table whose header names its columns, in any order. A column is known by its place in `columns`.
class HeadedTable {
 public:
  /// Takes the line at the top of the file that names most of the required columns, with any separator.
  HeadedTable(const DataFile& file, std::vector<Column> columns);

  bool has(std::size_t column) const { return !header_.places[column].empty(); }
  /// Refuses a header that lacks a required column, or repeats one.
  void check_header() const;
  std::size_t place(std::size_t column) const { return header_.places[column].front(); }
  /// For a column whose heading is none of its names.
  void assign(std::size_t column, std::size_t place) { header_.places[column] = {place}; }
  /// From a heading like `time (ms)`, `time [ms]`, `time/ms` or `time_ms`; empty without one.
  std::string_view unit(std::size_t column) const;
  /// For a required column that others can stand in for.
  void excuse(std::size_t column) { columns_[column].required = false; }
  Cells headings() const { return header_.cells; }
  int header_line() const { return header_.line; }
  std::size_t width() const { return header_.cells.size(); }
  Separator separator() const { return header_.separator; }

  bool next();
  int line() const { return reader_.line(); }
  Cells cells() const { return cells_; }
  /// Empty too where the table has no such column.
  std::string_view cell_if_any(std::size_t column) const;
  /// Refuses an empty cell.
  std::string_view cell(std::size_t column) const;
  /// The cells that are not empty, by their headings in lower case.
  std::map<std::string, std::string> filled_cells() const;

 private:
  struct Header {
    int line = 0, required_found = 0;
    Separator separator = Separator::comma;
    std::vector<std::string_view> cells;
    std::vector<std::vector<std::size_t>> places;
  };

  Header read_as_header(const CellReader& reader, Separator separator) const;
  Header find_header() const;
  bool fits_as_row(Cells cells) const;

  const DataFile& file_;
  std::vector<Column> columns_;
  Header header_;
  CellReader reader_;
  std::vector<std::string_view> cells_;
};

/// Reads a table's times in the unit that it states: in the cell, in a column of units or in the heading.
class TimeColumn {
 public:
  /// `time` and `unit` are columns of the table, which need not have the second.
  TimeColumn(const DataFile& file, const HeadedTable& table, std::size_t time, std::size_t unit);

  /// The time in the table's current row. It is above zero.
  double seconds();
  /// Whether some time had no unit, and was taken to be in seconds.
  bool assumed_seconds() const { return assumed_seconds_; }
  /// To be called after the last row.
  void finish() const;

 private:
  double checked_unit(int line, std::string_view unit) const;

  const DataFile& file_;
  const HeadedTable& table_;
  std::size_t time_, unit_;
  NumberReader numbers_;
  bool assumed_seconds_ = false;
};

/// The current row's cell as a whole number from `least` to `most`. `name` is the column's in messages.
double count_in(const DataFile& file, const HeadedTable& table, std::size_t column, std::string_view name, double least,
                double most);

}  // namespace formats
