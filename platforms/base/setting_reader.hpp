#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <vector>

#include "platforms/base/setting.hpp"

namespace platforms {

/// What becomes of a setting that a run does not have: one run refuses it, and a sweep drops it.
enum class Unused { refuse, drop };

/// The outcome of reading a run's settings.
struct Resolved {
  /// The settings as the user gave them.
  Given given;
  /// Every setting that the run has. Equal runs have equal settings.
  Given settings;
  std::vector<std::string> notices;
  /// Settings that were given and that this run does not have.
  std::vector<std::string> dropped;
  /// The files that the result depends on.
  std::vector<std::filesystem::path> input_files;
};

/// Moves settings from what was given into a run, so that none can be ignored unnoticed.
class SettingReader {
 public:
  /// `values` are those of `run.given` and of the machine file, with a number in place of every expression.
  SettingReader(std::span<const Setting> table, Resolved& run, Given values, Unused unused)
      : table_(table), run_(run), values_(std::move(values)), unused_(unused) {}

  const Setting& setting(std::string_view name) const;
  bool is_cost(std::string_view name) const;
  /// Whether the user gave it, and not the machine file or a default.
  bool is_given(std::string_view name) const { return run_.given.contains(name); }

  /// As given, or else the default if there is one. It becomes a setting of the run.
  std::optional<Value> take(std::string_view name);
  std::optional<double> number(std::string_view name) { return take_as<double>(name); }
  std::optional<std::string> text(std::string_view name) { return take_as<std::string>(name); }
  bool yes(std::string_view name) { return *take_as<bool>(name); }
  /// The position among the setting's choices.
  template <class Enum>
  std::optional<Enum> choice(std::string_view name) {
    const auto chosen = text(name);
    if (!chosen) return std::nullopt;
    return static_cast<Enum>(*find_name(*chosen, setting(name).choices));
  }

  /// Records a derived value as a setting of the run.
  void resolved(std::string_view name, Value value);
  void forget(const std::string& name) { run_.settings.erase(name); }
  /// Gives a setting another default in this run.
  void assume(const std::string& name, Value value) { values_.emplace(name, std::move(value)); }
  void notice(std::string text) { run_.notices.push_back(std::move(text)); }
  void depends_on(std::filesystem::path file) { run_.input_files.push_back(std::move(file)); }

  /// These settings do not apply to the run. One that was given is refused with `reason`, or dropped.
  void leave_out(std::initializer_list<std::string_view> names, std::string_view reason);
  void leave_out_group(std::string_view group, std::string_view reason);
  void leave_out_the_rest(std::string_view reason);

 private:
  template <class Type>
  std::optional<Type> take_as(std::string_view name) {
    const auto value = take(name);
    return value ? std::optional(std::get<Type>(*value)) : std::nullopt;
  }
  bool asks_for_nothing(std::string_view name) const;

  std::span<const Setting> table_;
  Resolved& run_;
  Given values_;
  Unused unused_;
  std::set<std::string, std::less<>> settled_;
};

}  // namespace platforms
