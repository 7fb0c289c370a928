#include "experiments/lab/unused.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "experiments/lab/offers.hpp"
#include "experiments/workloads/resolve.hpp"

namespace experiments {
namespace {

/// What is unused at one point. Any other fault is left for the run to report.
SettingTexts unused_at(Given given) {
  SettingTexts unused;
  for (;;) try {
      resolve(given, {}, Unused::refuse);
      return unused;
    } catch (const platforms::UnusedSetting& setting) {
      unused[setting.name] = setting.reason;
      if (given.erase(setting.name) == 0) return unused;
    } catch (const platforms::InputError&) {
      return unused;
    }
}

SettingTexts unused_at_every_point(const LabRequest& request) {
  const Experiment experiment = request.experiment();
  SettingTexts unused = request.texts;
  for (std::size_t index = 0; index < experiment.point_count() && !unused.empty(); ++index) {
    const SettingTexts here = unused_at(experiment.point_at(index));
    std::erase_if(unused, [&](const auto& entry) { return !here.contains(entry.first); });
    for (auto& [name, reason] : unused) reason = here.at(name);
  }
  return unused;
}

bool is_never_given_n(const LabRequest& request) {
  const SettingTexts& settings = request.program.settings;
  const auto may_use_n = [](const auto& entry) {
    constexpr std::array readers{"algorithm", "serial", "input", "expect"};
    return std::ranges::count(readers, entry.first) > 0 || entry.second.find("{n}") != std::string::npos;
  };
  const auto is_expression = [](const auto& list) { return std::holds_alternative<Expression>(list.second[0]); };
  return request.program.is_given() && request.program.formulas.empty() && std::ranges::none_of(settings, may_use_n) &&
         std::ranges::none_of(request.lists, is_expression);
}

/// Any that is not its default, since a default may be accepted where the setting does not apply.
Value trial_value(const Offer& offer) {
  const Setting& setting = *offer.setting;
  if (setting.kind == Kind::yes_no) return true;
  if (setting.kind == Kind::shape) return std::string("1x1");
  if (setting.kind == Kind::cost) return 1.234e-7;
  if (setting.is_numeric()) return 2.0;
  return offer.choices.back() == setting.default_text ? offer.choices.front() : offer.choices.back();
}

}  // namespace

SettingTexts leave_out_unused(LabRequest& request) {
  SettingTexts unused = unused_at_every_point(request);
  if (is_never_given_n(request)) unused["n"] = "the program's arguments have no {n}; start the lab with one";
  // The grid may be all that says how many processors there are.
  if (unused.contains("grid") && request.study.empty() && !request.lists.contains("p")) {
    std::vector<int> processors;
    for (const Value& grid : request.lists.at("grid"))
      processors.push_back(platforms::node_count(platforms::parse_shape(value_text(grid), "grid")));
    request.give(setting_named("p"), fmt::format("{}", fmt::join(processors, ",")));
  }
  for (const auto& entry : unused) request.leave_out(entry.first);
  if (request.is_sweep()) return unused;

  const Given given = single_values(request.lists);
  for (const Setting& setting : all_settings()) {
    const auto offer = offer_of(setting);
    // Any machine can be chosen, and reading one takes long.
    if (!offer || given.contains(setting.name) || setting.kind == Kind::name_or_file) continue;
    Given trial = given;
    trial.emplace(setting.name, trial_value(*offer));
    if (auto found = unused_at(trial).extract(std::string(setting.name))) unused.insert(std::move(found));
  }
  return unused;
}

}  // namespace experiments
