#include "experiments/report/record_columns.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace experiments {

void RecordColumns::Column::append(const std::string& code) {
  if (code != last_code) codes += last_code = code;
  codes += ',';
  ++count;
}

void RecordColumns::add(const Json& record) {
  constexpr std::array never_drawn{"formula_errors", "residual", "wall_seconds", "notices"};
  for (const auto& [name, value] : record.items())
    if (std::ranges::find(never_drawn, name) == never_drawn.end()) add_field(name, value);
  ++count_;
  for (Column& column : columns_)
    if (column.count < count_) column.append("-");
}

void RecordColumns::add_field(const std::string& name, const Json& value) {
  if (value.is_object())
    for (const auto& [key, part] : value.items()) add_field(fmt::format("{}.{}", name, key), part);
  if (value.is_array() && !value.empty() && value[0].is_string())
    add_field(name, fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), "; ")));
  if (value.is_null() || value.is_structured()) return;
  const auto [place, is_new] = column_indices_.try_emplace(name, columns_.size());
  if (is_new) columns_.push_back({.name = name, .codes = std::string(count_, ','), .count = count_});
  columns_[place->second].append(code_of(value));
}

std::string RecordColumns::code_of(const Json& value) {
  if (value.is_boolean()) return value.get<bool>() ? "y" : "n";
  if (value.is_number_integer()) return value.dump();
  if (value.is_number()) return fmt::format("{:.12g}", value.get<double>());
  const auto [place, is_new] = text_indices_.try_emplace(value.get<std::string>(), texts_.size());
  if (is_new) texts_.push_back(place->first);
  return fmt::format("#{}", place->second);
}

Json RecordColumns::as_json() const {
  Json columns = Json::object();
  for (const Column& column : columns_) columns[column.name] = column.codes;
  return {{"count", count_}, {"texts", texts_}, {"columns", columns}};
}

}  // namespace experiments
