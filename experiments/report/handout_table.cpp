#include "experiments/report/handout_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>

#include "experiments/settings/table.hpp"
#include "experiments/sweeps/results_folder.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

struct Records {
  std::vector<Json> rows;
  Columns columns;

  bool has_any(const Column& column) const {
    return std::ranges::any_of(rows, [&](const Json& row) { return !column.cell(row).is_null(); });
  }
  /// A side of the matrices that varies, and that n does not give.
  bool is_telling_side(const Column& column) const {
    const auto is_not_n = [&](const Json& row) {
      return !column.cell(row).is_null() && column.cell(row) != field_in(row, "n");
    };
    const auto differs = [&](const Json& row) { return column.cell(row) != column.cell(rows[0]); };
    return (column.field == "rows" || column.field == "inner" || column.field == "cols") &&
           std::ranges::any_of(rows, is_not_n) && std::ranges::any_of(rows, differs);
  }
  std::set<std::string> baselines() const {
    std::set<std::string> names;
    for (const Json& row : rows)
      if (const Json& name = field_in(row, "baseline"); name.is_string()) names.insert(name);
    return names;
  }
};

/// The case and the settings that tell the rows apart, and what the terminal's table has.
std::vector<Column> usual_columns(const Records& records) {
  std::vector<Column> columns;
  std::vector<std::string> keys(records.rows.size());
  std::size_t distinct = 1;
  std::vector<Column> candidates{{"case"}};
  std::ranges::copy_if(records.columns.all(), std::back_inserter(candidates), [](const Column& column) {
    return column.field == "parameters" || std::ranges::count(setting_names(), column.field) > 0;
  });
  for (const Column& column : candidates) {
    const std::string& name = column.field;
    if (!records.has_any(column)) continue;
    std::vector<std::string> longer = keys;
    for (std::size_t row = 0; row < keys.size(); ++row) longer[row] += json_line(column.cell(records.rows[row])) + ',';
    const std::size_t now_distinct = std::set(longer.begin(), longer.end()).size();
    if (now_distinct == distinct && name != "algorithm" && name != "n" && name != "p" &&
        !records.is_telling_side(column))
      continue;
    columns.push_back(column);
    keys = std::move(longer);
    distinct = now_distinct;
  }
  for (const Column& column :
       {Column{"time"}, {"formulas", "exact"}, {"formula_errors", "exact"}, {"speedup"}, {"efficiency"}})
    if (records.has_any(column)) columns.push_back(column);
  if (records.baselines().size() > 1) columns.push_back({"baseline"});
  if (records.has_any({"reason"})) columns.push_back({"status"});
  return columns;
}

std::string heading_of_column(const Column& column, const Records& records, bool names_baseline) {
  // A built-in algorithm's baseline goes without saying.
  if (names_baseline && (records.has_any({"program"}) || records.has_any({"serial"})) &&
      records.baselines().size() == 1)
    return fmt::format("{} over {}", column.name(), *records.baselines().begin());
  if (column.member && column.field == "formula_errors") return "over " + *column.member;
  return column.member && (column.field == "formulas" || column.field == "parameters") ? *column.member : column.name();
}

}  // namespace

HandoutTable::HandoutTable(std::string_view format, std::optional<std::string> columns, std::optional<std::string> sort)
    : is_latex_(platforms::choose_name(format, std::array<std::string_view, 2>{"latex", "markdown"}, "table format") ==
                0),
      columns_(std::move(columns)),
      sort_(std::move(sort)) {}

std::string HandoutTable::text(const std::filesystem::path& folder) const {
  Records records;
  ResultsFolder(folder).for_each_sorted(sort_, [&](const Json& record) {
    records.rows.push_back(record);
    records.columns.add(record);
    for (const Setting& setting : all_settings())
      if (setting.kind == Kind::cost && field_in(record, setting.name).is_number())
        platforms::note_cost(field_in(record, setting.name));
  });
  if (records.rows.empty()) throw platforms::InputError("{} holds no results", folder.string());
  std::vector<Column> columns = columns_ ? std::vector<Column>() : usual_columns(records);
  if (columns_)
    for (const std::string_view name : platforms::split(*columns_, ','))
      columns.push_back(records.columns.named(platforms::trim(name)));

  const char* const first_ratio = std::ranges::count(columns, "speedup", &Column::field) > 0 ? "speedup" : "efficiency";
  std::string alignment;
  std::vector<std::string> cells;
  for (const Column& column : columns) {
    alignment +=
        std::ranges::any_of(records.rows, [&](const Json& row) { return column.cell(row).is_number(); }) ? 'r' : 'l';
    cells.push_back(heading_of_column(column, records, column.field == first_ratio));
  }
  Table table(alignment);
  table.add(cells);
  for (const Json& row : records.rows) {
    std::ranges::transform(columns, cells.begin(), [&](const Column& column) { return column.text(row); });
    table.add(cells);
  }
  return is_latex_ ? latex_table(table) : markdown_table(table);
}

}  // namespace experiments
