#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/formats/cells.hpp"
#include "experiments/formats/numbers.hpp"

namespace formats {

/// The heading that the user gives a column, by the column's name. An empty one says that there is no such column.
using Headings = std::map<std::string_view, std::string>;
/// The required columns that something else stands in for.
using Supplied = std::vector<std::string_view>;

struct Column {
  /// Its name, and then synonyms, which count where no heading is that name.
  std::vector<std::string_view> names;
  bool required = false;
};

/// Goes through a table whose header names its columns, in any order. Every table may have a column `unit`.
class HeadedTable {
 public:
  /// Takes the line at the top of the file that is most like the header, with any separator.
  HeadedTable(const DataFile& file, std::vector<Column> columns, Headings given);

  bool has(std::string_view name) const { return header_.places.contains(name); }
  /// Refuses a header that lacks a required column, or repeats one.
  void check_header(const Supplied& supplied = {}) const;
  /// Refuses to do without the column while one that is not understood has a number in the current row.
  void check_absent(std::string_view name) const;
  /// From a heading like `time (ms)`, `time [ms]`, `time/ms` or `time_ms`; empty without one.
  std::string_view unit(std::string_view name) const;
  Cells headings() const { return header_.cells; }
  std::string_view name_at(std::size_t place) const;
  Separator separator() const { return header_.separator; }
  /// 0 without a header.
  int header_line() const { return header_.line; }
  /// Whether the header is one by its form alone: words, above as many cells with numbers among them.
  bool heads_numbers() const { return header_.heads_numbers; }

  /// After the last row, refuses what only the whole table shows.
  bool next();
  int line() const { return reader_.line(); }
  Cells cells() const { return cells_; }
  /// Empty too where the table has no such column.
  std::string_view cell_if_any(std::string_view name) const;
  /// Refuses an empty cell.
  std::string_view cell(std::string_view name) const;
  /// The cells that are not empty, by their columns' names, or else by their headings in lower case.
  std::map<std::string, std::string> filled_cells() const;

  /// It may be plus infinity.
  double number(std::string_view name) { return numbers_.read(cell(name), line()); }
  /// A whole number from `least` to `most`.
  double count(std::string_view name, double least, double most) const;
  /// A time above zero, in the unit that the cell, the column `unit` or the heading states.
  double seconds(std::string_view name);
  /// Whether some time had no unit, and was taken to be in seconds.
  bool assumed_seconds() const { return assumed_seconds_; }

 private:
  struct Header {
    int line = 0;
    Separator separator = Separator::comma;
    std::vector<std::string_view> cells;
    std::multimap<std::string_view, std::size_t> places;
    bool heads_numbers = false;
  };

  Header read_as_header(CellReader reader) const;
  Header find_header() const;
  platforms::InputError header_error(std::string_view fault, const std::vector<std::string_view>& names) const;
  void refuse_unit_in_remarks() const;

  const DataFile& file_;
  std::vector<Column> columns_;
  Headings given_;
  Header header_;
  CellReader reader_;
  NumberReader numbers_;
  std::vector<std::string_view> cells_;
  bool assumed_seconds_ = false;
};

}  // namespace formats
