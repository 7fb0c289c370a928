#include <algorithm>

#include "experiments/formats/headed_table.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"

namespace formats {

using platforms::in_quotes;

TimeColumn::TimeColumn(const DataFile& file, const HeadedTable& table, std::size_t time, std::size_t unit)
    : file_(file), table_(table), time_(time), unit_(unit), numbers_(file, table.separator(), Infinity::refused) {
  if (!table.unit(time).empty()) checked_unit(table.header_line(), table.unit(time));
}

double TimeColumn::checked_unit(int line, std::string_view unit) const {
  if (const auto count = units_per_second(unit)) return *count;
  throw file_.error(line, "unknown unit {} of time; use s, ms, us or ns", in_quotes(unit));
}

double TimeColumn::seconds() {
  const std::string_view cell = table_.cell(time_);
  const std::size_t number_end = cell.find_last_of("0123456789") + 1;
  std::string_view unit = platforms::trim(cell.substr(number_end));
  if (unit.starts_with("\u00a0")) unit.remove_prefix(2);
  if (number_end == 0 || !(unit.empty() || units_per_second(unit)))
    throw file_.error(table_.line(), "time is {}; write it like 0.25 or 250 ms", in_quotes(cell));
  if (unit.empty()) unit = table_.unit(time_);
  if (unit.empty() && table_.has(unit_)) unit = table_.cell(unit_);
  if (const auto beside = units_per_second(table_.cell_if_any(unit_)); beside && beside != units_per_second(unit))
    throw file_.error(table_.line(), "the time is in {} and in {}; give one unit", unit, table_.cell(unit_));
  assumed_seconds_ = assumed_seconds_ || unit.empty();
  const double seconds =
      numbers_.read(cell.substr(0, number_end), table_.line()) / (unit.empty() ? 1 : checked_unit(table_.line(), unit));
  if (seconds <= 0) throw file_.error(table_.line(), "time is {}, but must be above zero", in_quotes(cell));
  return seconds;
}

// A title or a comment such as `times in ms` may or may not speak of this column. `t_s = 10 us` does not.
void TimeColumn::finish() const {
  numbers_.check_decimal_marks();
  if (!assumed_seconds_) return;
  const auto precedes_unit = [](std::string_view word) {
    const std::string small = platforms::lower(word);
    return small == "in" || small.starts_with("unit") || small.find("time") != std::string::npos;
  };
  for (CellReader reader(file_, table_.separator()); reader.next_row_or_comment();) {
    if (!reader.is_comment() && reader.line() >= table_.header_line()) continue;
    std::string text(reader.text());
    std::ranges::replace_if(
        text, [](char c) { return std::string_view("()[],;.:=\"#%/").find(c) != std::string_view::npos; }, ' ');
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

double count_in(const DataFile& file, const HeadedTable& table, std::size_t column, std::string_view name, double least,
                double most) {
  const std::string_view cell = table.cell(column), unit = table.unit(column);
  // Such as `n (thousands)` or `size (KiB)`, and not `p (ranks)`.
  const std::string small = platforms::lower(unit);
  if (small.find_first_of("0123456789") != std::string::npos || small.starts_with("thousand") || small == "k" ||
      (small.size() <= 3 && small.size() > 1 && small.ends_with('b')))
    throw file.error(table.header_line(), "{} is in {}; write its numbers in full", name, in_quotes(unit));
  if (may_group_thousands(cell))
    throw file.error(table.line(), "{} is {}, which could have decimals or thousands; write it with digits alone", name,
                     in_quotes(cell));
  const auto number = cell_number(cell);
  if (!number || !is_count(*number) || *number < least || *number > most)
    throw file.error(table.line(), "{} is {}, but must be a whole number from {} to {}", name, in_quotes(cell), least,
                     platforms::format_count(most));
  return *number;
}

}  // namespace formats
