#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "experiments/settings/point.hpp"

namespace experiments {

/// Moves settings from what was given into a point, so that none can be ignored unnoticed.
class SettingReader {
 public:
  /// `machine_defaults` come from the machine file, and yield to what the point was given.
  SettingReader(Point& point, const Given& machine_defaults, Unused unused);

  /// Not counting the machine file and defaults.
  bool is_given(std::string_view name) const { return point_.given.contains(name); }

  /// As given, or else the default if there is one. It becomes a setting of the point.
  std::optional<Value> take(std::string_view name);
  std::optional<double> number(std::string_view name) { return take_as<double>(name); }
  std::optional<std::string> text(std::string_view name) { return take_as<std::string>(name); }
  bool yes(std::string_view name) { return *take_as<bool>(name); }
  /// The position among the setting's choices.
  template <class Enum>
  std::optional<Enum> choice(std::string_view name) {
    const auto chosen = text(name);
    if (!chosen) return std::nullopt;
    return static_cast<Enum>(*platforms::find_name(*chosen, setting_named(name).choices));
  }

  /// Makes what was worked out a setting of the point.
  void resolved(std::string_view name, Value value);

  /// The point has none of these settings; `reason` is why.
  void leave_out(std::initializer_list<std::string_view> names, std::string_view reason);
  void leave_out_the_rest(std::string_view reason);

 private:
  template <class Type>
  std::optional<Type> take_as(std::string_view name) {
    const auto value = take(name);
    return value ? std::optional(std::get<Type>(*value)) : std::nullopt;
  }

  Point& point_;
  Given values_;
  Unused unused_;
  std::set<std::string_view> settled_;
};

}  // namespace experiments
