
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "algorithms/methods/all.hpp"
#include "platforms/base/limits.hpp"

namespace algorithms {
namespace {

using platforms::Given;
using platforms::Setting;
using platforms::SettingReader;

std::vector<std::string_view> algorithms_that_list(const Setting& setting) {
  std::vector<std::string_view> names;
  for (const Algorithm* algorithm : all_algorithms())
    if (algorithm->has(setting.name)) names.push_back(algorithm->name);
  return names;
}

const std::vector<const Setting*>& all_variant_settings() {
  static const auto all = [] {
    std::vector<const Setting*> list(shared_settings().begin(), shared_settings().end());
    for (const Algorithm* algorithm : all_algorithms())
      for (const Setting* own : algorithm->settings)
        if (std::ranges::count(list, own) == 0) list.insert(std::ranges::find(list, &lockstep_setting), own);
    return list;
  }();
  return all;
}

// Why a run with the settings read so far has no use for this one. Empty if it has.
std::string reason_to_leave_out(const Setting& setting, const Algorithm& algorithm, const Given& read) {
  if (belongs_to_others(setting.name, algorithm))
    return fmt::format("it applies to {}, not to {}", fmt::join(algorithms_that_list(setting), ", "), algorithm.name);
  if (&setting == &packets_setting && !variant_of(read).uses_packets())
    return "only the ring broadcast and the ring reduction are cut into packets";
  if (&setting == &setting_of(collectives::Kind::scatter) && !variant_of(read).scatter && !variant_of(read).gather)
    return "it needs scatter or gather";
  return "";
}

Variant resolve_variant(const Algorithm& algorithm, SettingReader& settings) {
  Given read{{"ports", settings.text("ports").value_or("one")}};
  for (const Setting* setting : all_variant_settings()) {
    if (settings.setting(setting->name).kind != setting->kind) continue;  // a program's parameter has taken its name
    if (const std::string reason = reason_to_leave_out(*setting, algorithm, read); !reason.empty()) {
      if (setting->kind == platforms::Kind::yes_no) settings.resolved(setting->name, false);
      settings.leave_out({setting->name}, reason);
    } else if (auto value = settings.take(setting->name)) {
      read.emplace(setting->name, std::move(*value));
    }
  }
  return variant_of(std::move(read));
}

void tell_of_stand_ins(SettingReader& settings, const Plan& plan) {
  std::set<std::string> notices;
  for (const auto& [kind, members, method] : plan.axis_collectives()) {
    const std::string_view name = setting_of(kind).name;
    if (!settings.is_given(name) || settings.setting(name).kind != platforms::Kind::choice) continue;
    const collectives::Method& chosen = collective(kind).method_named(*settings.text(name));
    if (&chosen == method) continue;
    const char* const needed = chosen.condition == collectives::Condition::torus   ? "several axes"
                               : chosen.condition == collectives::Condition::nodes ? "an MPI program"
                                                                                   : "a power of two";
    notices.insert(fmt::format("{} {} needs {}, so {} uses {} on its lines of {}", name, chosen.name, needed,
                               plan.algorithm->name, method->name, members));
  }
  for (const std::string& notice : notices) settings.notice(notice);
}

}  // namespace

std::vector<Setting> variant_settings() {
  std::vector<Setting> rows;
  for (const Setting* setting : all_variant_settings()) rows.push_back(*setting);
  return rows;
}

bool belongs_to_others(std::string_view setting, const Algorithm& algorithm) {
  const auto is_among = [&](const auto& list) { return std::ranges::count(list, setting, &Setting::name) > 0; };
  return is_among(all_variant_settings()) && !is_among(settings_of_every_algorithm()) && !algorithm.has(setting);
}

Plan plan_for_large_matrices(const Algorithm& algorithm, int processors, Variant variant) {
  constexpr Index large = platforms::limits::matrix_side;
  return make_plan(algorithm, {large, large, large}, processors, std::move(variant));
}

Plan resolve_plan(SettingReader& settings, const Algorithm& algorithm, Sizes sizes, int processors) {
  const Variant variant = resolve_variant(algorithm, settings);
  Plan plan = make_plan(algorithm, sizes, processors, variant);
  for (const auto& [name, value] : plan.variant.own) settings.resolved(name, value);
  tell_of_stand_ins(settings, plan);
  if (plan.processors() < processors) {
    const auto is_held_back = [&](const Variant& chosen) {
      return make_plan(algorithm, sizes, processors, chosen).processors() == plan.processors() &&
             plan_for_large_matrices(algorithm, processors, chosen).processors() > plan.processors();
    };
    // The second is for a record that is run again, with the grid that was chosen for it.
    const bool too_small = is_held_back({.own = variant.own}) || is_held_back({});
    settings.notice(fmt::format("{} uses {} of the {} processors, in the grid {}{}; the rest idle", algorithm.name,
                                plan.processors(), processors, platforms::format_shape(plan.grid),
                                too_small ? ", since no block may be empty" : ""));
  }
  return plan;
}

}  // namespace algorithms
