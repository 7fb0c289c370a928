#include "platforms/base/setting_reader.hpp"

#include <algorithm>

#include "platforms/base/errors.hpp"

namespace platforms {
namespace {

std::optional<Value> default_value(const Setting& setting) {
  return setting.default_text.empty() ? std::nullopt : plain_value(setting, setting.default_text);
}

}  // namespace

const Setting& SettingReader::setting(std::string_view name) const {
  const auto found = std::ranges::find(table_, name, &Setting::name);
  if (found == table_.end()) throw std::logic_error(fmt::format("the table of settings has no {}", name));
  return *found;
}

bool SettingReader::is_cost(std::string_view name) const {
  return std::ranges::any_of(table_, [&](const Setting& row) { return row.name == name && row.kind == Kind::cost; });
}

std::optional<Value> SettingReader::take(std::string_view name) {
  settled_.emplace(name);
  const auto found = values_.find(name);
  std::optional<Value> value = found != values_.end() ? found->second : default_value(setting(name));
  if (value) resolved(name, *value);
  return value;
}

void SettingReader::resolved(std::string_view name, Value value) {
  run_.settings.insert_or_assign(std::string(name), std::move(value));
}

bool SettingReader::asks_for_nothing(std::string_view name) const {
  const Value& value = values_.find(name)->second;
  return value == Value(false) || (setting(name).default_asks_nothing && value == default_value(setting(name)));
}

void SettingReader::leave_out(std::initializer_list<std::string_view> names, std::string_view reason) {
  for (const std::string_view name : names) {
    if (!settled_.emplace(name).second || !is_given(name) || asks_for_nothing(name)) continue;
    if (unused_ == Unused::refuse) throw UnusedSetting(name, reason);
    run_.dropped.emplace_back(name);
  }
}

void SettingReader::leave_out_group(std::string_view group, std::string_view reason) {
  for (const auto& [name, value] : run_.given)
    if (setting(name).group == group) leave_out({name}, reason);
}

void SettingReader::leave_out_the_rest(std::string_view reason) {
  for (const auto& [name, value] : run_.given) leave_out({name}, reason);
}

}  // namespace platforms
