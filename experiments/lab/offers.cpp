#include "experiments/lab/offers.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include "experiments/report/page.hpp"
#include "experiments/settings/engines.hpp"
#include "experiments/settings/program_file.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

bool uses_real_machine(const Experiment& study) {
  const auto is_real = [](const Value& name) {
    return std::ranges::any_of(all_engines,
                               [&](const Engine* one) { return one->is_real && one->name == value_text(name); });
  };
  return std::ranges::any_of(study.cases(), [&](const Case& group) {
    const auto engines = group.lists.find("engine");
    return engines != group.lists.end() && std::ranges::any_of(engines->second, is_real);
  });
}

Json offer_for_page(const Offer& offer) {
  const Setting& setting = *offer.setting;
  Json described = setting_for_page(setting);
  described.update({{"group", setting.group},
                    {"help", setting.help},
                    {"choices", offer.choices},
                    {"needs_program", setting.group == program_group},
                    {"is_parameter", is_parameter(setting)}});
  // A parameter may be any number, but is mostly a count.
  if (is_parameter(setting))
    described["range"] = {{"least", 0}, {"most", setting.most}, {"is_whole", true}};
  else if (setting.kind == Kind::count || setting.kind == Kind::real)
    described["range"] = {{"least", setting.least}, {"most", setting.most}, {"is_whole", setting.kind == Kind::count}};
  return described;
}

template <class Names>
Json subject_for_page(const std::string& title, bool has_program, const Names& names) {
  Json parameters = Json::array();
  for (const std::string& name : names)
    if (const Setting& setting = setting_named(name); is_parameter(setting))
      parameters.push_back(offer_for_page({&setting}));
  return {{"title", title}, {"has_program", has_program}, {"parameters", parameters}};
}

}  // namespace

std::optional<Offer> offer_of(const Setting& setting) {
  Offer offer{&setting, {setting.choices.begin(), setting.choices.end()}};
  if (setting.name == "engine") {
    offer.choices.clear();
    for (const Engine* engine : all_engines)
      if (!engine->is_real) offer.choices.emplace_back(engine->name);
    return offer;
  }
  // The engine's other settings are those of real runs.
  if (setting.group == marking_group || setting.group == setting_named("engine").group) return std::nullopt;
  if (setting.kind == Kind::yes_no) offer.choices = {"yes", "no"};
  if (setting.kind == Kind::name_or_file && offer.choices.empty()) offer.choices = shipped_names("machines");
  const bool is_plain = setting.is_numeric() || setting.kind == Kind::shape || !offer.choices.empty();
  return is_plain ? std::optional(offer) : std::nullopt;
}

Experiment offered_study(const std::string& name) {
  Experiment study = shipped_study(shipped_name(name, "studies", "study"));
  if (uses_real_machine(study)) throw platforms::InputError("the lab only simulates; use meshmul sweep {}", name);
  return study;
}

Json subject_for_page(const LabProgram& program) {
  const std::filesystem::path file = real_path(program_file(program.settings.at("program")));
  return subject_for_page(file.filename(), true, std::views::keys(program.parameters));
}

Json shipped_offers() {
  Json offers;
  for (const Setting& setting : all_settings())
    if (const auto offer = offer_of(setting)) offers["offers"].push_back(offer_for_page(*offer));
  for (const auto& [name, example] : shipped_examples()) offers["examples"][name] = subject_for_page(example);
  for (const std::string& name : shipped_names("studies")) {
    const Experiment study = shipped_study(name);
    if (uses_real_machine(study)) continue;
    std::set<std::string> names;
    for (const Case& group : study.cases())
      std::ranges::copy(std::views::keys(group.lists), std::inserter(names, names.end()));
    offers["studies"][name] = subject_for_page(study.title, study.gives("program"), names);
  }
  return offers;
}

}  // namespace experiments
