#include "experiments/lab/request.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "experiments/lab/offers.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::InputError;

Json parse_flat_object(const std::string& text) {
  const auto refuse_nesting = [](int depth, Json::parse_event_t event, Json&) {
    if (depth > 0 && (event == Json::parse_event_t::object_start || event == Json::parse_event_t::array_start))
      throw InputError(R"(a setting takes a number, text, true or false, as in {{"p": 16}})");
    return true;
  };
  Json object = Json::parse(text, refuse_nesting, false);
  if (!object.is_object())
    throw InputError(R"(the request is not a JSON object of settings, like {{"algorithm": "fox", "n": 64, "p": 16}})");
  return object;
}

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

/// A name is looked up among the choices before anything could take it for a file.
std::string offered_text(const Setting& setting, const std::string& text) {
  const auto offer = offer_of(setting);
  if (!offer)
    throw InputError("the lab does not take {}, as a visitor names no file, program or real machine", setting.name);
  if (offer->choices.empty() || setting.kind == Kind::yes_no) return text;
  const std::vector<std::string_view> choices(offer->choices.begin(), offer->choices.end());
  std::vector<std::string> names;
  for (const std::string_view typed : platforms::split(text, ',')) {
    const std::string name(choices[platforms::choose_name(platforms::trim(typed), choices, setting.name)]);
    // A file of that name beside the server would come before the shipped machine.
    const bool is_hidden = setting.name == "platform" && is_file(name);
    names.push_back(is_hidden ? (resource_folder("machines") / (name + ".xml")).string() : name);
  }
  return fmt::format("{}", fmt::join(names, ","));
}

const LabProgram& example_named(const std::string& name) {
  std::vector<std::string_view> names;
  for (const auto& example : shipped_examples()) names.push_back(example.first);
  return shipped_examples().at(std::string(names[platforms::choose_name(name, names, "example")]));
}

}  // namespace

void LabRequest::give(const Setting& setting, const std::string& text) {
  lists[std::string(setting.name)] = parse_values(setting, text);
  texts[std::string(setting.name)] = text;
}

void LabRequest::leave_out(const std::string& name) {
  lists.erase(name);
  texts.erase(name);
}

bool LabRequest::is_sweep() const {
  return !study.empty() || std::ranges::any_of(lists, [](const auto& list) { return list.second.size() > 1; });
}

std::vector<UserFormula> LabRequest::formulas() const {
  std::vector<UserFormula> all;
  for (const auto& [name, text] : program.formulas) all.push_back({name, text});
  return all;
}

Experiment LabRequest::experiment(const ValueLists& more) const {
  Experiment all = study.empty() ? Experiment{} : offered_study(study);
  ValueLists given = lists;
  given.insert(more.begin(), more.end());
  all.override_with(given, formulas());
  if (all.point_count() > most_lab_points)
    throw InputError("this sweep has {}, and the lab's limit is {}; run it with meshmul sweep",
                     count_of(static_cast<double>(all.point_count()), "point"), most_lab_points);
  return all;
}

std::vector<std::string> LabRequest::flags() const {
  std::vector<std::string> all;
  for (const Setting& setting : all_settings()) {
    const auto text = texts.find(setting.name);
    if (text == texts.end()) continue;
    const std::string flag = is_parameter(setting) ? fmt::format("--param={}=", setting.name)
                             : setting.short_flag  ? fmt::format("-{} ", setting.short_flag)
                                                   : setting.flag() + '=';
    all.push_back(flag + shell_word(text->second));
  }
  for (const auto& [name, text] : program.formulas)
    all.push_back("--formula=" + shell_word(fmt::format("{}={}", name, text)));
  return all;
}

LabRequest read_lab_request(const std::string& json, const LabProgram& own) {
  LabRequest request;
  SettingTexts typed;
  for (const Json object = parse_flat_object(json); const auto& [key, value] : object.items())
    if (!value.is_null()) typed[key] = text_of(value);
  if (const auto part = typed.extract("part"))
    request.part = static_cast<PagePart>(platforms::choose_name(part.mapped(), page_part_names, "part"));

  const auto study = typed.extract("study"), example = typed.extract("example");
  const auto is_algorithm = [](const auto& entry) { return platforms::lower(entry.first) == "algorithm"; };
  if (study && example) throw InputError("a request takes a study or an example, and not both");
  request.runs_own_program = own.is_given() && !study && !example && std::ranges::none_of(typed, is_algorithm);
  if (study)
    request.study = offered_study(study.mapped()).file.stem();
  else if (example)
    request.program = example_named(example.mapped());
  else if (request.runs_own_program)
    request.program = own;
  for (const auto& [name, text] : request.program.parameters) request.give(declare_parameter(name), text);
  for (const auto& [name, text] : request.program.settings) request.give(setting_named(name), text);

  std::set<const Setting*> seen;
  for (const auto& [key, text] : typed) {
    const Setting& setting = setting_named(key);
    if (!seen.insert(&setting).second) throw InputError("{} is given more than once; keep one", setting.name);
    try {
      request.give(setting, offered_text(setting, text));
    } catch (const InputError& error) {
      throw BadSetting(setting.name, error.what());
    }
  }
  return request;
}

}  // namespace experiments
