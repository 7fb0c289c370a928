#include "experiments/report/vocabulary.hpp"

#include <nlohmann/json.hpp>

#include "algorithms/grid/symbols.hpp"
#include "experiments/settings/plan_of.hpp"
#include "experiments/settings/stored_settings.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {

Json setting_for_page(const Setting& setting) {
  const std::string name(setting.name);
  Json described{{"name", name},
                 {"kind", setting.kind == Kind::cost ? "cost"
                          : setting.is_numeric()     ? "number"
                                                     : "name"}};
  if (const auto usual = setting.default_text.empty() ? std::nullopt : plain_value(setting, setting.default_text))
    described["usual"] = settings_as_json({{name, *usual}})[name];
  if (setting.group == setting_named("broadcast").group) described["is_variant"] = true;
  if (setting.is_output || name == "arithmetic" || name == "serial" || is_set_by_marking(setting))
    described["is_incidental"] = true;
  return described;
}

Json settings_for_page() {
  Json settings = Json::array();
  for (const Setting& setting : all_settings()) settings.push_back(setting_for_page(setting));
  return settings;
}

Json symbols_for_page() {
  Json symbols = Json::array();
  for (const algorithms::Symbol& symbol : algorithms::derived_symbols())
    if (!symbol.definition.empty()) symbols.push_back({{"name", symbol.name}, {"text", symbol.definition}});
  return symbols;
}

Json plan_symbols_of(const Json& record) {
  const Given settings = settings_from(record);
  Json symbols = record.value("parameters", Json());
  if (record.value("status", "") != "ok" || !settings.contains("algorithm")) return symbols;
  try {
    symbols.update(Json(algorithms::symbol_values(plan_of(settings))));
    return symbols;
  } catch (const platforms::InputError&) {
    return nullptr;  // stored by a version with other algorithms: its formulas keep their values, and do not move
  }
}

}  // namespace experiments
