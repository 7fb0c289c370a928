#include "experiments/running/columns.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "experiments/system/terminal.hpp"

namespace experiments {
namespace {

/// A list is joined by semicolons.
std::string plain_text(const Json& cell) {
  std::vector<std::string> items;
  for (const Json& item : cell)
    items.push_back(item.is_string()                        ? item.get<std::string>()
                    : field_in(item, "message").is_string() ? item["message"].get<std::string>()
                                                            : json_line(item));
  return fmt::format("{}", fmt::join(items, "; "));
}

/// A spreadsheet runs a cell that starts like a formula, and shows one that starts with an apostrophe.
std::string csv_text(std::string text) {
  const auto first = text.find_first_not_of(" \t\r\n");
  if (first != std::string::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos)
    text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

std::span<const ResultColumn> result_columns() {
  using enum Unit;
  static constexpr auto table = std::to_array<ResultColumn>({
      {"time", seconds, "Time", nullptr, true},
      {"formulas", seconds, "Formula"},
      {"formula_errors", difference, "Time over the formula"},
      {"path.contention", seconds, "Contention on the critical path"},
      {"path.other", seconds, "Other time on the critical path"},
      {"path", count, "On the critical path"},
      {"phases", seconds, "Phase", nullptr, true},
      {"compute_time", seconds, "Computing", &Result::compute_time, true},
      {"comm_time", seconds, "Communicating", &Result::comm_time},
      {"idle_time", seconds, "Idle", &Result::idle_time},
      {"speedup", ratio, "Speedup", &Result::speedup},
      {"efficiency", share, "Efficiency", &Result::efficiency},
      {"processors_used", count, "Processors used", &Result::processors_used},
      {"q", count, "Side of the grid", &Result::q},
      {"messages", count, "Messages", &Result::messages},
      {"words", count, "Words sent", &Result::words},
      {"lower_bound", number, "Lower bound on words", &Result::lower_bound},
      {"memory_words", count, "Most words on a processor", &Result::memory_words},
      {"wall_seconds", seconds, "Time on the host"},
      {"departures", seconds, "Deviation from the four costs"},
      {"time_min", seconds, "Fastest repetition"},
      {"time_max", seconds, "Slowest repetition"},
      {"serial_time", seconds, "Serial time"},
      {"flops", count, "Flops"},
      {"stretches", seconds, "Timed part", nullptr, true},
  });
  return table;
}

const ResultColumn* Column::result() const {
  const auto found = std::ranges::find_if(result_columns(), [&, whole = name()](const ResultColumn& row) {
    return row.name == whole || row.name == field;
  });
  return found == result_columns().end() ? nullptr : &*found;
}

const Json& Column::cell(const Json& record) const {
  return member ? field_in(field_in(record, field), *member) : field_in(record, field);
}

std::string Column::text(const Json& record) const {
  const Json& value = cell(record);
  if (value.is_null()) return "-";
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (!value.is_number()) return plain_text(value);
  const double number = value;
  const ResultColumn* const row = result();
  const auto setting = std::ranges::find(all_settings(), field, &Setting::name);
  const bool is_cost = setting != all_settings().end() && setting->kind == Kind::cost;
  const bool is_lower_bound = row && row->includes_computation && !field_in(record, "uncounted").empty();
  switch (row ? row->unit : is_cost ? Unit::seconds : Unit::count) {
    case Unit::seconds: return (is_lower_bound ? "at least " : "") + platforms::format_seconds(number, 5);
    case Unit::ratio: return format_ratio(number, 2);
    case Unit::share: return format_ratio(100 * number, 1) + '%';
    case Unit::difference: return format_difference(number);
    case Unit::count:
    case Unit::number: break;
  }
  return platforms::format_count(number);
}

void for_each_cell(const Json& record, const std::function<void(const Column&, const Json& cell)>& visit) {
  for (const auto& [field, value] : record.items())
    if (!value.is_object() || value.empty())
      visit({field}, value);
    else
      for (const auto& [member, part] : value.items()) visit({field, member}, part);
}

void Columns::add(const Json& record) {
  for_each_cell(record, [&](const Column& column, const Json&) {
    if (!seen_.insert(column).second) return;
    const auto last = std::ranges::find(columns_.rbegin(), columns_.rend(), column.field, &Column::field);
    if (last == columns_.rend())
      columns_.push_back(column);
    else if (!last->member)
      *last = column;  // the object was null or empty so far
    else if (column.member)
      columns_.insert(last.base(), column);
  });
}

const Column& Columns::named(std::string_view name) const {
  std::vector<std::string> names(columns_.size());
  std::ranges::transform(columns_, names.begin(), &Column::name);
  for (const char* prefix : {"", "formulas.", "parameters."})
    if (const auto found = std::ranges::find(names, prefix + std::string(name)); found != names.end())
      return columns_[found - names.begin()];
  return columns_[platforms::choose_name(name, std::vector<std::string_view>(names.begin(), names.end()), "column")];
}

void Columns::write_csv_header(std::ostream& out) const {
  for (const Column& column : columns_) out << csv_text(column.name()) << (&column == &columns_.back() ? '\n' : ',');
}

void Columns::write_csv_row(std::ostream& out, const Json& record) const {
  for (const Column& column : columns_) {
    const Json& cell = column.cell(record);
    out << (cell.is_number() || cell.is_boolean() ? cell.dump() : csv_text(plain_text(cell)))
        << (&column == &columns_.back() ? '\n' : ',');
  }
}

std::string csv_of(const std::vector<Json>& records) {
  Columns columns;
  for (const Json& record : records) columns.add(record);
  std::ostringstream csv;
  columns.write_csv_header(csv);
  for (const Json& record : records) columns.write_csv_row(csv, record);
  return csv.str();
}

}  // namespace experiments
