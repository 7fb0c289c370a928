#include "experiments/report/handout_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "experiments/report/markup.hpp"
#include "experiments/settings/table.hpp"
#include "experiments/sweeps/record_order.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

/// The records by column, with nested keys joined by a dot, in order of first appearance.
class RecordTable {
 public:
  void add(const Json& record) {
    add_fields(record, "");
    ++rows_;
    for (auto& [name, cells] : cells_) cells.resize(rows_);
  }

  std::vector<std::string_view> names() const { return {names_.begin(), names_.end()}; }
  /// Null where a record has none.
  const std::vector<Json>& operator[](std::string_view name) const { return cells_.find(name)->second; }
  bool has_any(std::string_view name) const {
    return cells_.contains(name) &&
           std::ranges::any_of((*this)[name], [](const Json& cell) { return !cell.is_null(); });
  }
  std::set<std::string> texts(std::string_view name) const {
    std::set<std::string> distinct;
    if (has_any(name))
      for (const Json& cell : (*this)[name])
        if (cell.is_string()) distinct.insert(cell.get<std::string>());
    return distinct;
  }

 private:
  void add_fields(const Json& object, const std::string& prefix) {
    for (const auto& [key, value] : object.items()) {
      if (value.is_object()) {
        add_fields(value, prefix + key + '.');
        continue;
      }
      const auto [column, is_new] = cells_.try_emplace(prefix + key, rows_);
      if (is_new) names_.push_back(column->first);
      column->second.push_back(value);
    }
  }

  std::size_t rows_ = 0;
  std::vector<std::string> names_;
  std::map<std::string, std::vector<Json>, std::less<>> cells_;
};

bool is_cost(std::string_view name) {
  const auto setting = std::ranges::find(all_settings(), name, &Setting::name);
  return setting != all_settings().end() && setting->kind == Kind::cost;
}

std::string number_text(std::string_view name, double number) {
  const bool is_time = name == "time" || name.starts_with("time_") || name.ends_with("_time") ||
                       name == "wall_seconds" || name.starts_with("formulas.") || name.starts_with("phases.") ||
                       name.starts_with("stretches.") || name == "path.contention" || name == "path.other";
  if (is_time || is_cost(name)) return platforms::format_seconds(number, 5);
  if (name.starts_with("formula_errors.")) return format_difference(number);
  if (name == "efficiency") return format_ratio(100 * number, 1) + '%';
  return name == "speedup" ? format_ratio(number, 2) : platforms::format_count(number);
}

bool has_computation(std::string_view name) {
  return name == "time" || name == "compute_time" || name.starts_with("phases.") || name.starts_with("stretches.");
}

std::string cell_text(std::string_view name, const Json& cell) {
  if (cell.is_number()) return number_text(name, cell);
  if (cell.is_boolean()) return cell.get<bool>() ? "yes" : "no";
  if (cell.is_string()) return cell;
  std::string text;
  for (const Json& item : cell)
    text += (text.empty() ? "" : "; ") + (item.is_string() ? item.get<std::string>() : json_line(item));
  return cell.is_null() ? "-" : text;
}

/// The settings that tell the rows apart, and what the terminal's table has.
std::vector<std::string> usual_columns(const RecordTable& table) {
  std::vector<std::string> names;
  std::vector<std::string> keys(table["version"].size());
  std::size_t told = 1;
  for (const std::string_view name : table.names()) {
    const bool is_setting = std::ranges::count(setting_names(), name) > 0 || name.starts_with("parameters.");
    if (!is_setting || !table.has_any(name)) continue;
    std::vector<std::string> longer = keys;
    for (std::size_t row = 0; row < keys.size(); ++row) longer[row] += json_line(table[name][row]) + ',';
    const std::size_t now_told = std::set(longer.begin(), longer.end()).size();
    if (now_told == told && name != "algorithm" && name != "n" && name != "p") continue;
    names.emplace_back(name);
    keys = std::move(longer);
    told = now_told;
  }
  for (const char* name : {"time", "formulas.exact", "formula_errors.exact", "speedup", "efficiency"})
    if (table.has_any(name)) names.emplace_back(name);
  if (table.texts("baseline").size() > 1) names.emplace_back("baseline");
  if (table.has_any("reason")) names.emplace_back("status");
  return names;
}

std::string heading_of_column(std::string_view name, const RecordTable& table, bool names_baseline) {
  // That of a built-in algorithm goes without saying.
  const bool has_own_baseline = table.has_any("program") || table.has_any("serial");
  if (const auto baselines = table.texts("baseline"); names_baseline && has_own_baseline && baselines.size() == 1)
    return fmt::format("{} over {}", name, *baselines.begin());
  const std::string_view key = name.substr(name.find('.') + 1);
  if (name.starts_with("formula_errors.")) return fmt::format("over {}", key);
  return std::string(name.starts_with("formulas.") || name.starts_with("parameters.") ? key : name);
}

/// A formula's or a parameter's own name will do for its column.
std::string column_named(std::string_view text, const RecordTable& table) {
  const std::vector<std::string_view> names = table.names();
  for (const std::string& name :
       {std::string(text), fmt::format("formulas.{}", text), fmt::format("parameters.{}", text)})
    if (std::ranges::find(names, name) != names.end()) return name;
  return std::string(names[platforms::choose_name(text, names, "column")]);
}

}  // namespace

HandoutTable::HandoutTable(std::string_view format, std::optional<std::string> columns, std::optional<std::string> sort)
    : is_latex_(platforms::choose_name(format, std::array<std::string_view, 2>{"latex", "markdown"}, "table format") ==
                0),
      columns_(std::move(columns)),
      sort_(std::move(sort)) {}

std::string HandoutTable::text(const std::filesystem::path& folder) const {
  RecordTable table;
  const ResultsFolder results(folder);
  RecordOrder(results, sort_).for_each_record([&](const Json& record) {
    table.add(record);
    for (const auto& [name, value] : record.items())
      if (value.is_number() && is_cost(name)) platforms::note_cost(value);
  });
  if (!table.has_any("version")) throw platforms::InputError("{} holds no results", folder.string());

  std::vector<std::string> names = columns_ ? std::vector<std::string>() : usual_columns(table);
  if (columns_)
    for (const std::string_view text : platforms::split(*columns_, ','))
      names.push_back(column_named(platforms::trim(text), table));
  const std::string_view first_ratio = std::ranges::count(names, "speedup") > 0 ? "speedup" : "efficiency";
  std::vector<TextColumn> columns;
  for (const std::string& name : names) {
    TextColumn& column = columns.emplace_back(TextColumn{heading_of_column(name, table, name == first_ratio),
                                                         std::ranges::any_of(table[name], &Json::is_number)});
    for (const Json& cell : table[name]) {
      const bool is_lower_bound = has_computation(name) && cell.is_number() && table.has_any("uncounted") &&
                                  !table["uncounted"][column.cells.size()].empty();
      column.cells.push_back((is_lower_bound ? "at least " : "") + cell_text(name, cell));
    }
  }
  return is_latex_ ? latex_table(columns) : markdown_table(columns);
}

}  // namespace experiments
