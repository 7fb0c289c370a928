#include "experiments/lab/offers.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "experiments/report/page.hpp"
#include "experiments/settings/engines.hpp"
#include "experiments/system/resources.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

std::optional<Offer> offer_of(const Setting& setting) {
  Offer offer{&setting, {setting.choices.begin(), setting.choices.end()}};
  if (setting.name == "engine") {
    offer.choices.clear();
    for (const Engine* engine : all_engines)
      if (!engine->is_real) offer.choices.emplace_back(engine->name);
    return offer;
  }
  // The engine's other settings are those of real runs.
  if (setting.group == program_group || setting.group == marking_group ||
      setting.group == setting_named("engine").group)
    return std::nullopt;
  if (setting.kind == Kind::yes_no) offer.choices = {"yes", "no"};
  if (setting.kind == Kind::name_or_file && offer.choices.empty()) offer.choices = shipped_names("machines");
  const bool is_plain = setting.is_numeric() || setting.kind == Kind::shape || !offer.choices.empty();
  return is_plain ? std::optional(offer) : std::nullopt;
}

Experiment shipped_study(const std::string& name) {
  return read_experiment(resource_folder("studies") / (name + ".json"));
}

bool is_simulated_alone(const Experiment& study) {
  const auto is_real = [](const Value& name) {
    return std::ranges::any_of(all_engines,
                               [&](const Engine* one) { return one->is_real && one->name == value_text(name); });
  };
  return std::ranges::none_of(study.cases(), [&](const Case& group) {
    const auto engines = group.lists.find("engine");
    return group.lists.contains("program") ||
           (engines != group.lists.end() && std::ranges::any_of(engines->second, is_real));
  });
}

}  // namespace

const std::vector<Offer>& all_offers() {
  static const auto offers = [] {
    std::vector<Offer> list;
    for (const Setting& setting : all_settings())
      if (auto offer = offer_of(setting)) list.push_back(std::move(*offer));
    return list;
  }();
  return offers;
}

Experiment offered_study(const std::string& name) {
  Experiment study = shipped_study(shipped_name(name, "studies", "study"));
  if (!is_simulated_alone(study)) throw platforms::InputError("the lab runs no programs; use meshmul sweep {}", name);
  return study;
}

Json lab_page(const std::string& limits) {
  Json page{{"kind", "lab"}, {"title", "meshmul lab"}, {"limits", limits}};
  for (const auto& [setting, choices] : all_offers()) {
    Json offer = setting_for_page(*setting);
    offer.update({{"group", setting->group},
                  {"help", setting->help},
                  {"default_text", setting->default_text},
                  {"choices", choices}});
    if (setting->kind == Kind::count || setting->kind == Kind::real)
      offer["range"] = {{"least", setting->least}, {"most", setting->most}, {"is_whole", setting->kind == Kind::count}};
    page["offers"].push_back(offer);
  }
  for (const std::string& name : shipped_names("studies"))
    if (const Experiment study = shipped_study(name); is_simulated_alone(study))
      page["studies"].push_back({{"name", name}, {"title", study.title}});
  return page;
}

}  // namespace experiments
