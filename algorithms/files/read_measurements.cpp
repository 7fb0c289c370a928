#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>

#include "algorithms/files/measurement_file.hpp"
#include "algorithms/files/numbers.hpp"
#include "platforms/input/limits.hpp"
#include "platforms/input/names.hpp"
#include "platforms/input/quantity.hpp"
#include "platforms/input/text.hpp"

namespace algorithms {
namespace {

using platforms::in_quotes;
using platforms::InputError;

enum MeasuredColumn { n_column, p_column, time_column, algorithm_column, status_column };
constexpr std::array<std::string_view, 5> measured_names{"n", "p", "time", "algorithm", "status"};
constexpr int required_columns = 3;

bool is_time_unit(std::string_view text) {
  constexpr auto units = std::to_array<std::string_view>({"s", "sec", "seconds", "ms", "us", "µs", "μs", "ns"});
  return platforms::find_name(text, units).has_value();
}

// Between blanks, `time (ms)` and `10 ms` fall into two cells.
std::vector<std::string> cells_with_units(const CellReader& reader, Separator separator) {
  std::vector<std::string> cells;
  for (const std::string_view cell : reader.cells()) {
    const bool unit = is_time_unit(cell) || cell.starts_with('(') || cell.starts_with('[');
    if (separator == Separator::blanks && unit && !cells.empty())
      cells.back().append(" ").append(cell);
    else
      cells.emplace_back(cell);
  }
  return cells;
}

struct MeasuredHeader {
  int line = 0;
  Separator separator{};
  std::vector<std::string> cells;
  /// Where each of `measured_names` stands: in a good header, once at most.
  std::array<std::vector<std::size_t>, measured_names.size()> places;
  std::string unit;

  std::ptrdiff_t required_found() const {
    return std::count_if(places.begin(), places.begin() + required_columns, [](auto& at) { return !at.empty(); });
  }
};

// The unit is written like `time (ms)`, `time [ms]`, `time/ms` or `time_ms`.
MeasuredHeader read_as_header(const CellReader& reader, Separator separator) {
  MeasuredHeader header{reader.line(), separator, cells_with_units(reader, separator)};
  for (std::size_t place = 0; place < header.cells.size(); ++place) {
    const std::string_view cell = header.cells[place];
    const std::size_t name_end = std::min(cell.find_first_of(" ([/_,"), cell.size());
    const std::size_t unit_start = std::min(cell.find_first_not_of(" ([/_,", name_end), cell.size());
    const std::string_view unit = cell.substr(unit_start, cell.find_first_of(")]", unit_start) - unit_start);
    const auto column = platforms::find_name(cell.substr(0, name_end), measured_names);
    const bool bracketed = cell.ends_with(')') || cell.ends_with(']');
    const bool qualified =
        bracketed ? cell.find_first_of("([") + 1 == unit_start : column == time_column && is_time_unit(unit);
    if (!column || !(unit.empty() || qualified)) continue;
    header.places[*column].push_back(place);
    if (column == time_column) header.unit = unit;
  }
  return header;
}

MeasuredHeader find_measured_header(const DataFile& file) {
  constexpr int rows_asked = 100;
  MeasuredHeader best;
  for (const Separator separator : {Separator::semicolon, Separator::comma, Separator::tab, Separator::blanks}) {
    CellReader reader(file, separator);
    for (int row = 0; row < rows_asked && best.required_found() < required_columns && reader.next(); ++row)
      if (auto header = read_as_header(reader, separator); header.required_found() > best.required_found())
        best = std::move(header);
  }
  if (best.line == 0) throw InputError("{}: no line names the columns; start the table with n,p,time", file.name);
  for (std::size_t column = 0; column < measured_names.size(); ++column) {
    if (best.places[column].size() > 1)
      throw file.error(best.line, "the column {} is repeated", measured_names[column]);
    if (best.places[column].empty() && column < required_columns)
      throw file.error(best.line, "no column is named {}; the header has {}, and needs n, p and time",
                       measured_names[column], in_quotes(fmt::format("{}", fmt::join(best.cells, ", "))));
  }
  if (!best.unit.empty() && !is_time_unit(best.unit))
    throw file.error(best.line, "unknown unit {} of time; use s, ms, us or ns", in_quotes(best.unit));
  return best;
}

class MeasurementReader {
 public:
  explicit MeasurementReader(const DataFile& file)
      : file_(file), header_(find_measured_header(file)), numbers_(file, header_.separator) {}

  std::vector<Measurement> read() {
    std::vector<Measurement> rows;
    for (CellReader reader(file_, header_.separator); reader.next();) {
      line_ = reader.line();
      cells_ = cells_with_units(reader, header_.separator);
      if (line_ <= header_.line || cells_ == header_.cells) continue;
      check_width();
      if (!header_.places[status_column].empty() && platforms::lower(cell(status_column)) != "ok") continue;
      rows.push_back({line_, header_.places[algorithm_column].empty() ? "" : platforms::lower(cell(algorithm_column)),
                      count(n_column, platforms::limits::matrix_side), count(p_column, platforms::limits::processors),
                      seconds()});
    }
    numbers_.check_decimal_marks();
    if (rows.empty())
      throw file_.error(header_.line, "no measurement{} follows the header",
                        header_.places[status_column].empty() ? "" : " with status ok");
    return rows;
  }

 private:
  // Between blanks, a missing cell would shift the rest into the wrong columns.
  void check_width() const {
    const std::size_t found = cells_.size(), wanted = header_.cells.size();
    if (found > wanted || (found < wanted && header_.separator == Separator::blanks))
      throw file_.error(line_, "the row has {} cells, but the header on line {} has {}", found, header_.line, wanted);
  }

  std::string_view cell(MeasuredColumn column) const {
    const std::size_t place = header_.places[column].front();
    if (place >= cells_.size() || cells_[place].empty())
      throw file_.error(line_, "the row has no {}; fill it in, or start the line with # if it is a remark",
                        measured_names[column]);
    return cells_[place];
  }

  double count(MeasuredColumn column, std::int64_t most) const {
    const std::string_view text = cell(column), name = measured_names[column];
    const auto number = cell_number(text);
    if (may_group_thousands(text))
      throw file_.error(line_, "{} is {}, which could have decimals or thousands; write it with digits alone", name,
                        in_quotes(text));
    if (!number || !is_count(*number) || *number < 1 || *number > static_cast<double>(most))
      throw file_.error(line_, "{} is {}, but must be a whole number from 1 to {}", name, in_quotes(text),
                        platforms::format_count(static_cast<double>(most)));
    return *number;
  }

  double seconds() {
    const std::string_view text = cell(time_column);
    const std::size_t number_end = text.find_last_of("0123456789") + 1;
    std::string_view unit = platforms::trim(text.substr(number_end));
    if (unit.starts_with("\u00a0")) unit.remove_prefix(2);
    if (number_end == 0 || !(unit.empty() || is_time_unit(unit)))
      throw file_.error(line_, "time is {}; write it like 0.25 or 250 ms", in_quotes(text));
    if (unit.empty()) unit = header_.unit;
    const double number = numbers_.read(text.substr(0, number_end), line_);
    if (number <= 0) throw file_.error(line_, "time is {}, but must be above zero", in_quotes(text));
    return *platforms::to_seconds(fmt::format("{}{}", number, unit.substr(0, 3)), platforms::Per::event);
  }

  const DataFile& file_;
  MeasuredHeader header_;
  NumberReader numbers_;
  int line_ = 0;
  std::vector<std::string> cells_;
};

}  // namespace

std::vector<Measurement> read_measurements(const std::filesystem::path& path) {
  const DataFile file(path, "measurement file");
  return MeasurementReader(file).read();
}

}  // namespace algorithms
