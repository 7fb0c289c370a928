#include "experiments/sweeps/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <vector>

namespace experiments {
namespace {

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

std::string csv_cell(const Json& value) {
  if (value.is_null()) return "";
  if (!value.is_structured() && !value.is_string()) return value.dump();
  std::vector<std::string> items;
  for (const Json& item : value)
    items.push_back(item.is_string()           ? item.get<std::string>()
                    : item.contains("message") ? item["message"].get<std::string>()
                                               : json_line(item));
  return csv_text(fmt::format("{}", fmt::join(items, "; ")));
}

void add_csv_columns(Json& tree, const Json& object) {
  for (const auto& [name, value] : object.items()) {
    Json& branch = tree[name];
    if (value.is_object()) add_csv_columns(branch, value);
  }
}

void add_csv_names(const Json& tree, const std::string& prefix, std::vector<std::string>& names) {
  for (const auto& [name, branch] : tree.items()) {
    if (branch.is_object())
      add_csv_names(branch, prefix + name + '.', names);
    else
      names.push_back(csv_text(prefix + name));
  }
}

void add_csv_cells(const Json& tree, const Json& object, std::vector<std::string>& cells) {
  static const Json absent;
  for (const auto& [name, branch] : tree.items()) {
    const auto found = object.find(name);
    const Json& value = found == object.end() ? absent : *found;
    if (branch.is_object())
      add_csv_cells(branch, value, cells);
    else
      cells.push_back(csv_cell(value));
  }
}

}  // namespace

void CsvColumns::add(const Json& record) { add_csv_columns(tree_, record); }

void CsvColumns::write_header(std::ostream& out) const {
  std::vector<std::string> names;
  add_csv_names(tree_, "", names);
  out << fmt::format("{}\n", fmt::join(names, ","));
}

void CsvColumns::write_row(std::ostream& out, const Json& record) const {
  std::vector<std::string> cells;
  add_csv_cells(tree_, record, cells);
  out << fmt::format("{}\n", fmt::join(cells, ","));
}

}  // namespace experiments
