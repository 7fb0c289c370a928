#include "experiments/running/record.hpp"

#include "experiments/formulas/symbols.hpp"
#include "experiments/settings/experiment.hpp"

namespace experiments {
namespace {

Record value_as_json(const Setting& setting, const Value& value) {
  if (const auto* yes = std::get_if<bool>(&value)) return *yes;
  const auto* number = std::get_if<double>(&value);
  if (!number) return value_text(value);
  return setting.kind == Kind::count ? Record(static_cast<std::int64_t>(*number)) : Record(*number);
}

Record number_or_null(std::optional<double> number) { return number ? Record(*number) : Record(); }

void add_breakdown(Record& record, const simulator::Outcome& outcome) {
  if (const auto& path = outcome.path)
    record["path"] = {{"startups", count_as_json(path->startups)},
                      {"hops", count_as_json(path->hops)},
                      {"words", count_as_json(path->words)},
                      {"flops", count_as_json(path->flops)},
                      {"contention", path->contention},
                      {"other", path->other}};
  for (const auto& [name, time] : outcome.phases) record["phases"][name] = time;
  record["compute_time"] = number_or_null(outcome.compute_time);
  record["comm_time"] = number_or_null(outcome.comm_time);
  if (!outcome.compute_time || !outcome.comm_time) return;
  const double idle = outcome.time - *outcome.compute_time - *outcome.comm_time;
  record["idle_time"] = idle > 1e-11 * outcome.time ? idle : 0.0;  // less is the rounding of long sums
}

}  // namespace

Record count_as_json(double count) {
  return count == std::floor(count) && std::abs(count) <= 0x1p53 ? Record(static_cast<std::int64_t>(count))
                                                                 : Record(count);
}

Record blank_record(const Given& settings, std::string_view status, std::string_view reason) {
  Record record{{"version", format_version}};
  for (const Setting& setting : all_settings()) {
    const auto found = settings.find(setting.name);
    record[std::string(setting.name)] = found == settings.end() ? Record() : value_as_json(setting, found->second);
  }
  record["status"] = status;
  record["reason"] = reason.empty() ? Record() : Record(reason);
  for (const char* field : {"time",          "formulas",     "formula_errors",  "path",
                            "phases",        "compute_time", "comm_time",       "idle_time",
                            "speedup",       "efficiency",   "processors_used", "q",
                            "messages",      "words",        "lower_bound",     "memory_words",
                            "verified",      "residual",     "wall_seconds",    "no_exact_because",
                            "formula_texts", "notices"})
    record[field] = nullptr;
  return record;
}

void set_formulas(Record& record, const Point& point) {
  const double measured = record["time"];
  std::vector<algorithms::Formula> formulas = formulas_of(point);
  if (point.plan && formulas[0].fails_because.empty() && record["no_exact_because"].is_string())
    formulas[0].fails_because = record["no_exact_because"];
  const Symbols symbols = symbols_of(point);
  record["q"] = count_as_json(symbols.at("q"));
  Record times = Record::object(), errors = times, texts = times;
  for (const algorithms::Formula& formula : formulas) {
    const auto time = formula.fails_because.empty() ? evaluate(formula.text, symbols) : std::nullopt;
    times[formula.name] = number_or_null(time);
    errors[formula.name] = time && *time != 0 ? Record(measured / *time - 1)
                           : time == measured ? Record(0.0)
                                              : Record();
    texts[formula.name] = formula.text;
    if (!formula.fails_because.empty()) record["no_exact_because"] = formula.fails_because;
  }
  record["formulas"] = times;
  record["formula_errors"] = errors;
  record["formula_texts"] = texts;
}

Record record_of(const Point& point, const simulator::Outcome& outcome) {
  Record record = blank_record(point.settings, "ok");
  record["time"] = outcome.time;
  if (point.plan && !outcome.uniform) record["no_exact_because"] = "the platform's hosts or routes differ in speed";
  set_formulas(record, point);
  add_breakdown(record, outcome);
  if (point.plan && outcome.time > 0) {
    const double speedup = point.plan->sizes.flops() * point.machine.costs.t_flop / outcome.time;
    record["speedup"] = speedup;
    record["efficiency"] = speedup / point.p;
  }
  if (point.plan) record["lower_bound"] = communication_lower_bound(point.plan->sizes, point.machine.ranks());
  record["processors_used"] = point.machine.ranks();
  record["messages"] = count_as_json(outcome.messages);
  record["words"] = count_as_json(outcome.words);
  record["notices"] = point.notices;
  return record;
}

std::string json_line(const Record& record) { return record.dump(-1, ' ', false, Record::error_handler_t::replace); }

Record as_json(const Given& given) {
  Record json = Record::object();
  for (const auto& [name, value] : given) json[name] = value_text(value);
  return json;
}

Given given_from(const Record& json) {
  Given given;
  for (const auto& [name, text] : json.items()) given[name] = parse_value(setting_named(name), text.get<std::string>());
  return given;
}

}  // namespace experiments
