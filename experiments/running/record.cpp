#include "experiments/running/record.hpp"

#include <nlohmann/json.hpp>

#include "experiments/running/columns.hpp"
#include "experiments/settings/experiment.hpp"
#include "experiments/settings/stored_settings.hpp"

namespace experiments {
namespace {

using simulator::PathTerms;

constexpr auto path_fields =
    std::to_array<std::pair<const char*, double PathTerms::*>>({{"startups", &PathTerms::startups},
                                                                {"hops", &PathTerms::hops},
                                                                {"words", &PathTerms::words},
                                                                {"flops", &PathTerms::flops},
                                                                {"contention", &PathTerms::contention},
                                                                {"other", &PathTerms::other}});

constexpr std::array path_splits{std::pair("path_by_phase", &Result::path_by_phase),
                                 std::pair("path_by_call", &Result::path_by_call)};

Json number_as_json(std::optional<double> number, const ResultColumn& column) {
  return number && column.unit == Unit::count ? count_as_json(*number) : number_or_null(number);
}

constexpr std::array lists_of_times{std::pair("phases", &Result::phases), std::pair("stretches", &Result::stretches)};

// A program may name thousands of phases, and an object looks through all its names for each that is added.
Json times_as_json(const PhaseTimes& times) { return Json::object_t(times.begin(), times.end()); }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json by_formula(const Result& result, Json (*part)(const FormulaTime&)) {
  Json parts = result.time ? Json::object() : Json();
  for (const FormulaTime& formula : result.formulas) parts[formula.name] = part(formula);
  return parts;
}

Json mistakes_as_json(const std::vector<Mistake>& mistakes) {
  Json list = Json::array();
  for (const auto& [kind, message, remedy, ranks, calls] : mistakes) {
    list.push_back(
        {{"kind", kind}, {"message", message}, {"remedy", remedy}, {"ranks", ranks}, {"calls", Json::array()}});
    for (const simulator::Site& site : calls)
      list.back()["calls"].push_back({{"call", site.call}, {"file", site.file}, {"line", site.line}});
  }
  return list;
}

Mistake mistake_from(const Json& json) {
  Mistake mistake{json.at("kind"), json.at("message"), json.at("remedy"), json.at("ranks")};
  for (const Json& call : json.at("calls"))
    mistake.calls.push_back({call.at("call"), call.at("file"), call.at("line")});
  return mistake;
}

void add_optional_fields(Json& record, const Result& result) {
  if (result.time_uncertainty) record["time_uncertainty"] = *result.time_uncertainty;
  if (const auto& timed = result.repetitions) {
    record["time_min"] = timed->fastest;
    record["time_max"] = timed->slowest;
    record["spread"] = (timed->slowest - timed->fastest) / *result.time;
    record["oversubscribed"] = timed->oversubscribed;
  }
  if (result.serial_time) {
    record["baseline"] = result.baseline;
    record["serial_time"] = *result.serial_time;
  }
  if (!result.student.empty()) record["student"] = result.student;
  if (!result.case_name.empty()) record["case"] = result.case_name;
  if (!result.output.empty()) record["output"] = result.output;
  if (result.collectives || !result.mistakes.empty()) {
    record["mistakes"] = mistakes_as_json(result.mistakes);
    record["races"] = result.races;
  }
  if (result.collectives) {
    record["collectives"] = Json::object();
    for (const auto& [call, method] : *result.collectives) record["collectives"][call] = method;
    record["flops"] = result.flops ? count_as_json(*result.flops) : Json();
    record["flops_of_rank_0"] = result.flops_of_rank_0 ? count_as_json(*result.flops_of_rank_0) : Json();
    record["uncounted"] = result.uncounted;
    record["measured"] = text_or_null(result.measured);
    record["stretches"] = times_as_json(result.stretches);
  }
}

std::optional<double> number_in(const Json& object, std::string_view name) {
  const Json& number = field_in(object, name);
  return number.is_number() ? std::optional(number.get<double>()) : std::nullopt;
}

std::string text_in(const Json& object, std::string_view name) {
  const Json& text = field_in(object, name);
  return text.is_string() ? text.get<std::string>() : "";
}

}  // namespace

Json record_of(const Result& result) {
  Json record{{"version", format_version}};
  record.update(settings_as_json(result.settings));
  record["status"] = name_of(result.status);
  record["reason"] = text_or_null(result.reason);
  record["time"] = number_or_null(result.time);
  record["formulas"] = by_formula(result, [](const FormulaTime& formula) { return number_or_null(formula.time); });
  record["formula_errors"] =
      by_formula(result, [](const FormulaTime& formula) { return number_or_null(formula.error); });
  record["path"] = nullptr;
  if (result.path)
    for (const auto& [name, term] : path_fields)
      record["path"][name] = number_as_json(*result.path.*term, *Column{"path", name}.result());
  record["phases"] = result.phases.empty() ? Json() : times_as_json(result.phases);
  for (const ResultColumn& column : result_columns())
    if (column.member) record[column.name] = number_as_json(result.*column.member, column);
  record["verified"] = result.check ? Json(result.check->passed) : Json();
  record["residual"] = result.check ? Json(result.check->residual) : Json();
  record["wall_seconds"] = number_or_null(result.wall_seconds);
  record["no_exact_because"] = text_or_null(result.no_exact_because);
  record["formula_texts"] = by_formula(result, [](const FormulaTime& formula) { return Json(formula.text); });
  record["notices"] = result.time || !result.notices.empty() ? Json(result.notices) : Json();
  record["departures"] = result.path ? Json::object() : Json();
  for (std::size_t cause = 0; cause < platforms::deviation_names.size(); ++cause)
    if (const double time = result.deviations.seconds[cause]; time != 0)
      record["departures"][std::string(platforms::deviation_names[cause])] = time;
  add_optional_fields(record, result);
  return record;
}

Result result_from(const Json& record) {
  Result result{
      .settings = settings_from(record),
      .status = static_cast<Status>(platforms::choose_name(text_in(record, "status"), status_names, "status")),
      .reason = text_in(record, "reason"),
      .time = number_in(record, "time"),
      .time_uncertainty = number_in(record, "time_uncertainty"),
      .no_exact_because = text_in(record, "no_exact_because"),
      .serial_time = number_in(record, "serial_time"),
      .baseline = text_in(record, "baseline"),
      .output = text_in(record, "output"),
      .student = text_in(record, "student"),
      .case_name = text_in(record, "case"),
      .wall_seconds = number_in(record, "wall_seconds")};
  for (const auto& [name, text] : field_in(record, "formula_texts").items())
    result.formulas.push_back({name, text, number_in(field_in(record, "formulas"), name),
                               number_in(field_in(record, "formula_errors"), name)});
  if (const Json& path = field_in(record, "path"); path.is_object()) {
    result.path.emplace();
    for (const auto& [name, term] : path_fields) *result.path.*term = number_in(path, name).value_or(0);
  }
  for (std::size_t cause = 0; cause < platforms::deviation_names.size(); ++cause)
    result.deviations.seconds[cause] =
        number_in(field_in(record, "departures"), std::string(platforms::deviation_names[cause])).value_or(0);
  for (const auto& [name, time] : field_in(record, "phases").items()) result.phases.emplace_back(name, time);
  for (const ResultColumn& column : result_columns())
    if (column.member) result.*column.member = number_in(record, column.name);
  if (const Json& verified = field_in(record, "verified"); verified.is_boolean())
    result.check = {verified, number_in(record, "residual").value_or(NAN)};
  if (const auto fastest = number_in(record, "time_min"))
    result.repetitions = {*fastest, record.at("time_max"), record.at("oversubscribed")};
  if (const Json& collectives = field_in(record, "collectives"); collectives.is_object()) {
    result.collectives.emplace();
    for (const auto& [call, method] : collectives.items()) result.collectives->emplace_back(call, method);
    result.flops = number_in(record, "flops");
    result.flops_of_rank_0 = number_in(record, "flops_of_rank_0");
    for (const Json& place : field_in(record, "uncounted")) result.uncounted.push_back(place);
    result.measured = text_in(record, "measured");
    for (const auto& [name, time] : field_in(record, "stretches").items()) result.stretches.emplace_back(name, time);
  }
  for (const Json& mistake : field_in(record, "mistakes")) result.mistakes.push_back(mistake_from(mistake));
  for (const Json& race : field_in(record, "races")) result.races.push_back(race);
  for (const Json& notice : field_in(record, "notices")) result.notices.push_back(notice);
  return result;
}

std::string record_line(const Result& result) { return json_line(record_of(result)); }

std::string packed_result(const Result& result) {
  Json record = record_of(result);
  // As an object, each would take time in the square of its length to unpack.
  for (const auto& [field, times] : lists_of_times) record.erase(field), record["times"].push_back(result.*times);
  for (const auto& [field, parts] : path_splits)
    for (const auto& [name, terms] : result.*parts)
      record[field].push_back({name, terms.startups, terms.words, terms.flops});
  return packed(record);
}

Result unpacked_result(const std::string& bytes) {
  const Json record = unpacked(bytes);
  Result result = result_from(record);
  for (std::size_t at = 0; at < lists_of_times.size(); ++at)
    record.at("times").at(at).get_to(result.*lists_of_times[at].second);
  for (const auto& [field, parts] : path_splits)
    for (const Json& part : field_in(record, field))
      (result.*parts).emplace_back(part[0], PathTerms{.startups = part[1], .words = part[2], .flops = part[3]});
  return result;
}

}  // namespace experiments
