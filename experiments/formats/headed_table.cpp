#include "experiments/formats/headed_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "platforms/base/names.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"

namespace formats {
namespace {

using platforms::find_name;
using platforms::in_quotes;

std::optional<double> units_per_second(std::string_view text) {
  constexpr auto seconds = std::to_array<std::string_view>({"s", "sec", "secs", "seconds"});
  constexpr auto milli = std::to_array<std::string_view>({"ms", "msec", "milliseconds"});
  constexpr auto micro = std::to_array<std::string_view>({"us", "µs", "μs", "usec", "microseconds"});
  constexpr auto nano = std::to_array<std::string_view>({"ns", "nsec", "nanoseconds"});
  double count = 1;
  for (const platforms::Names names : std::initializer_list<platforms::Names>{seconds, milli, micro, nano}) {
    if (find_name(text, names)) return count;
    count *= 1000;
  }
  return std::nullopt;
}

struct Heading {
  std::string_view name, unit;
};

Heading split_heading(std::string_view cell) {
  if (const auto open = cell.find_first_of("([");
      open != std::string_view::npos && (cell.ends_with(')') || cell.ends_with(']')))
    return {cell.substr(0, open), platforms::trim(cell.substr(open + 1, cell.size() - open - 2))};
  if (const auto mark = cell.find_last_of(" /_,");
      mark != std::string_view::npos && units_per_second(cell.substr(mark + 1))) {
    const std::string_view name = cell.substr(0, cell.find_last_not_of(" /_,", mark) + 1);
    return {name.substr(0, name.size() - (name.ends_with(" in") ? 3 : 0)), cell.substr(mark + 1)};
  }
  return {cell, units_per_second(cell) ? cell : ""};
}

// Between blanks, `time (ms)` and `10 ms` fall into two cells.
std::vector<std::string_view> cells_with_units(const CellReader& reader, bool is_header) {
  if (reader.separator() != Separator::blanks) return reader.cells();
  std::vector<std::string_view> cells;
  for (const std::string_view cell : reader.cells()) {
    const bool follows = !cells.empty() && (is_header ? !cells.back().empty() : resembles_number(cells.back()));
    if (follows && (cell.starts_with('(') || cell.starts_with('[') || (!cell_number(cell) && units_per_second(cell))))
      cells.back() = {cells.back().begin(), cell.end()};
    else
      cells.push_back(cell);
  }
  return cells;
}

// Such as Markdown's `|---|---|`, and its fences.
bool is_rule(std::string_view line) {
  return line.starts_with("```") || (line.find("--") != line.npos && line.find_first_not_of("-:|+ \t") == line.npos);
}

}  // namespace

HeadedTable::HeadedTable(const DataFile& file, std::vector<Column> columns, Headings given)
    : file_(file),
      columns_(std::move(columns)),
      given_(std::move(given)),
      header_(find_header()),
      reader_(file, header_.separator),
      numbers_(file, header_.separator, Infinity::allowed) {}

HeadedTable::Header HeadedTable::read_as_header(CellReader reader) const {
  Header header{reader.line(), reader.separator(), cells_with_units(reader, true)};
  std::vector<std::string_view> unclaimed = header.cells;
  const auto claim = [&](std::string_view column, platforms::Names headings) {
    for (std::size_t place = 0; place < unclaimed.size(); ++place)
      if (!unclaimed[place].empty() &&
          (find_name(unclaimed[place], headings) || find_name(split_heading(unclaimed[place]).name, headings))) {
        header.places.emplace(column, place);
        unclaimed[place] = {};
      }
  };
  for (const auto& [name, heading] : given_) claim(name, std::array<std::string_view, 1>{heading});
  for (const auto& [names, required] : columns_)
    for (const platforms::Names headings : {platforms::Names(names).first(1), platforms::Names(names)})
      if (!given_.contains(names[0]) && !header.places.contains(names[0])) claim(names[0], headings);
  if (!given_.contains("unit"))
    claim("unit", std::to_array<std::string_view>({"unit", "units", "time_unit", "time unit"}));

  if (!reader.next() || (is_rule(reader.text()) && !reader.next())) return header;
  const auto row = reader.cells().size() == header.cells.size() ? reader.cells() : cells_with_units(reader, false);
  const auto is_data = [&](std::string_view cell) {
    return resembles_number(cell) || (!cell.empty() && std::ranges::count(row, cell) > 0);
  };
  header.heads_numbers =
      row.size() > 1 &&
      (header.separator == Separator::blanks ? row.size() == header.cells.size() : row.size() <= header.cells.size()) &&
      std::ranges::any_of(row, resembles_number) && std::ranges::none_of(header.cells, is_data);
  return header;
}

HeadedTable::Header HeadedTable::find_header() const {
  constexpr int rows_asked = 20;
  constexpr std::size_t longest_header = 8192;
  const auto required = std::ranges::count(columns_, true, &Column::required);
  Header best;
  std::ptrdiff_t best_score = 0;
  for (const Separator separator :
       {Separator::comma, Separator::semicolon, Separator::tab, Separator::bar, Separator::blanks}) {
    CellReader reader(file_, separator);
    for (int row = 0; row < rows_asked && reader.next() && reader.text().size() <= longest_header; ++row) {
      Header header = read_as_header(reader);
      const auto found = std::ranges::count_if(
          columns_, [&](const Column& column) { return column.required && header.places.contains(column.names[0]); });
      const bool is_whole = found == required && std::ranges::none_of(header.cells, resembles_number);
      // A title may name a column too, so the form counts for more than one name.
      const auto score = 2 * found + (header.heads_numbers ? 3 : 0) + (is_whole ? 4 : 0);
      if (score > best_score) best = std::move(header);
      best_score = std::max(best_score, score);
    }
  }
  return best;
}

// The example pairs no name with a heading, since a wrong pair would be pasted and go unnoticed.
platforms::InputError HeadedTable::header_error(std::string_view fault,
                                                const std::vector<std::string_view>& names) const {
  std::vector<std::string> found;
  for (const std::string_view heading : header_.cells)
    if (!heading.empty()) found.push_back(in_quotes(heading));
  return file_.error(header_.line, "{}; the headings are {}. Say which is which with --headings {}=HEADING{}", fault,
                     fmt::join(found, ", "), fmt::join(names, "=HEADING,"),
                     header_.places.empty() ? ", or start the line with # if it is a title" : "");
}

void HeadedTable::check_header(const Supplied& supplied) const {
  std::vector<std::string_view> missing;
  for (const auto& [names, required] : columns_) {
    const std::string_view name = names[0];
    if (header_.places.count(name) > 1) throw header_error(fmt::format("the column {} is repeated", name), {name});
    if (has(name)) continue;
    if (const auto given = given_.find(name); given != given_.end() && !given->second.empty() && header_.line != 0)
      throw header_error(fmt::format("no column {} is left for {}", in_quotes(given->second), name), {name});
    if (required && !find_name(name, supplied)) missing.push_back(name);
  }
  if (header_.line == 0)
    throw platforms::InputError("{}: no line names the columns; start the table with {}", file_.name,
                                fmt::join(missing, ","));
  if (!missing.empty()) throw header_error(fmt::format("no column is named {}", fmt::join(missing, " or ")), missing);
}

void HeadedTable::check_absent(std::string_view name) const {
  constexpr auto row_labels = std::to_array<std::string_view>({"", "id", "index", "unnamed: 0", "label"});
  if (has(name) || given_.contains(name)) return;
  for (std::size_t place = 0; place < cells_.size(); ++place)
    if (name_at(place).empty() && cell_number(cells_[place]) && !find_name(header_.cells[place], row_labels))
      throw header_error(
          fmt::format("no column is named {0}, and {1} holds numbers (--headings {0}= says that there is none)", name,
                      in_quotes(header_.cells[place])),
          {name});
}

std::string_view HeadedTable::name_at(std::size_t place) const {
  const auto found = std::ranges::find_if(header_.places, [&](const auto& column) { return column.second == place; });
  return found == header_.places.end() ? "" : found->first;
}

std::string_view HeadedTable::unit(std::string_view name) const {
  return split_heading(header_.cells[header_.places.find(name)->second]).unit;
}

bool HeadedTable::next() {
  const std::size_t width = header_.cells.size();
  const bool between_blanks = header_.separator == Separator::blanks;
  while (reader_.next_row_or_comment()) {
    if (line() <= header_.line || is_rule(reader_.text())) continue;
    // Only in a column of units does a unit stand by itself.
    cells_ = has("unit") && reader_.cells().size() == width ? reader_.cells() : cells_with_units(reader_, false);
    if (reader_.may_be_row()) {
      const bool full = cells_.size() == width, has_number = std::ranges::any_of(cells().subspan(1), resembles_number);
      if (between_blanks ? full && has_number : full || has_number) throw spreadsheet_error(file_, line(), cells_[0]);
    }
    if (reader_.is_comment()) continue;
    // Joined files repeat the header.
    if (header_.cells[0].starts_with(cells_[0]) && cells_with_units(reader_, true) == header_.cells) continue;
    // Between blanks, a missing cell would shift the rest into the wrong columns.
    if (cells_.size() > width || (cells_.size() < width && between_blanks))
      throw file_.error(line(), "the row has {} cell{}, but the header on line {} has {}", cells_.size(),
                        cells_.size() == 1 ? "" : "s", header_.line, width);
    return true;
  }
  numbers_.check_decimal_marks();
  if (assumed_seconds_) refuse_unit_in_remarks();
  return false;
}

std::string_view HeadedTable::cell_if_any(std::string_view name) const {
  const auto column = header_.places.find(name);
  return column != header_.places.end() && column->second < cells_.size() ? cells_[column->second] : "";
}

std::string_view HeadedTable::cell(std::string_view name) const {
  if (const std::string_view cell = cell_if_any(name); !cell.empty()) return cell;
  throw file_.error(line(), "the row has no {}; fill it in, or start the line with # if it is a remark", name);
}

std::map<std::string, std::string> HeadedTable::filled_cells() const {
  std::map<std::string, std::string> filled;
  for (std::size_t place = 0; place < cells_.size(); ++place) {
    const std::string heading = platforms::lower(header_.cells[place]);
    if (!cells_[place].empty() && (!name_at(place).empty() || !given_.contains(heading)))
      filled.emplace(name_at(place).empty() ? heading : name_at(place), cells_[place]);
  }
  return filled;
}

double HeadedTable::count(std::string_view name, double least, double most) const {
  const std::string_view text = cell(name);
  // Such as `n (thousands)` or `size (KiB)`, and not `p (ranks)`.
  const std::string small = platforms::lower(unit(name));
  if (small.find_first_of("0123456789") != std::string::npos || small.starts_with("thousand") || small == "k" ||
      (small.size() <= 3 && small.size() > 1 && small.ends_with('b')))
    throw file_.error(header_.line, "{} is in {}; write its numbers in full", name, in_quotes(unit(name)));
  if (may_group_thousands(text))
    throw file_.error(line(), "{} is {}, which could have decimals or thousands; write it with digits alone", name,
                      in_quotes(text));
  const auto number = cell_number(text);
  if (!number || !is_count(*number) || *number < least || *number > most)
    throw file_.error(line(), "{} is {}, but must be a whole number from {} to {}", name, in_quotes(text), least,
                      platforms::format_count(most));
  return *number;
}

double HeadedTable::seconds(std::string_view name) {
  const auto checked_unit = [&](int line, std::string_view text) {
    if (const auto count = units_per_second(text); count || text.empty()) return count.value_or(1);
    throw file_.error(line, "unknown unit {} of time; use s, ms, us or ns", in_quotes(text));
  };
  checked_unit(header_.line, unit(name));
  const std::string_view text = cell(name);
  const std::size_t number_end = text.find_last_of("0123456789") + 1;
  std::string_view stated = platforms::trim(text.substr(number_end));
  if (stated.starts_with("\u00a0")) stated.remove_prefix(2);
  if (number_end == 0 || !(stated.empty() || units_per_second(stated)))
    throw file_.error(line(), "time is {}; write it like 0.25 or 250 ms", in_quotes(text));
  if (stated.empty()) stated = unit(name);
  if (stated.empty() && has("unit")) stated = cell("unit");
  if (const auto beside = units_per_second(cell_if_any("unit")); beside && beside != units_per_second(stated))
    throw file_.error(line(), "the time is in {} and in {}; give one unit", stated, cell("unit"));
  assumed_seconds_ = assumed_seconds_ || stated.empty();
  const double seconds = numbers_.read(text.substr(0, number_end), line()) / checked_unit(line(), stated);
  if (seconds <= 0) throw file_.error(line(), "time is {}, but must be above zero", in_quotes(text));
  return seconds;
}

// A title or a comment such as `times in ms` may or may not speak of this column. `t_s = 10 us` does not.
void HeadedTable::refuse_unit_in_remarks() const {
  const auto precedes_unit = [](std::string_view word) {
    const std::string small = platforms::lower(word);
    return small == "in" || small.starts_with("unit") || small.find("time") != std::string::npos;
  };
  for (CellReader reader(file_, header_.separator); reader.next_row_or_comment();) {
    if (!reader.is_comment() && reader.line() >= header_.line) continue;
    const std::string text = blanked(reader.text(), "()[],;.:=\"#%/");
    const auto words = platforms::words_of(text);
    for (std::size_t at = 0; at < words.size(); ++at)
      if (units_per_second(words[at]).value_or(1) != 1 &&
          platforms::lower(words[at].substr(1)) == words[at].substr(1) &&
          (at == 0 || (words[at] == "us" ? precedes_unit(words[at - 1]) : !resembles_number(words[at - 1]))))
        throw file_.error(
            reader.line(),
            "the line mentions {0}, and the times have no unit; head their column 'time ({0})' or 'time (s)'",
            words[at]);
  }
}

}  // namespace formats
