#include "experiments/report/page.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "experiments/analysis/coefficients.hpp"
#include "experiments/running/columns.hpp"
#include "experiments/settings/stored_settings.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/resources.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

/// What the page would otherwise have to repeat. See page/src/definitions.ts.
Json definitions_for_page() {
  Json definitions{{"whole_tolerance", whole_tolerance}, {"textbook_cost", platforms::textbook_cost}};
  for (const ResultColumn& column : result_columns())
    definitions["columns"][column.name] = {{"unit", unit_names[static_cast<std::size_t>(column.unit)]},
                                           {"label", column.label}};
  for (const CostKind& kind : cost_kinds) definitions["cost_labels"][kind.name] = kind.label;
  return definitions;
}

}  // namespace

std::string page_with(Json data) {
  data["definitions"] = definitions_for_page();
  constexpr std::string_view slot = "<!--data-->";
  const std::filesystem::path bundle = resource_folder("report") / "page.html";
  std::string page = (std::ostringstream() << std::ifstream(bundle).rdbuf()).str(), text;
  const std::size_t at = page.find(slot);
  if (at == std::string::npos)
    throw platforms::RunFailure("{} is missing; build the target report_page", bundle.string());
  for (const char letter : json_line(data))
    if (letter == '<')
      text += "\\u003c";  // so that no text of the user's can end the script element
    else
      text += letter;
  return std::move(page.replace(at, slot.size(), text));
}

void write_page(const std::filesystem::path& file, Json data) {
  const std::string page = page_with(std::move(data));
  write_whole_file(file, [&](std::ostream& out) { out << page; });
}

Json setting_for_page(const Setting& setting) {
  const std::string name(setting.name);
  Json described{{"name", name},
                 {"kind", setting.kind == Kind::cost ? "cost"
                          : setting.is_numeric()     ? "number"
                                                     : "name"}};
  if (const auto usual = setting.default_text.empty() ? std::nullopt : plain_value(setting, setting.default_text))
    described["usual"] = settings_as_json({{name, *usual}})[name];
  if (setting.group == setting_named("broadcast").group) described["is_variant"] = true;
  const bool only_marks = setting.group == marking_group && name != "input" && name != "data";
  if (setting.is_output || name == "arithmetic" || name == "serial" || name == "whole_numbers" || only_marks)
    described["is_incidental"] = true;
  return described;
}

Json settings_for_page() {
  Json settings = Json::array();
  for (const Setting& setting : all_settings()) settings.push_back(setting_for_page(setting));
  return settings;
}

}  // namespace experiments
