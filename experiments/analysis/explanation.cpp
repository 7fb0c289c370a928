#include "experiments/analysis/explanation.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "experiments/running/record.hpp"
#include "experiments/running/results.hpp"
#include "experiments/running/run.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

std::vector<ExplainedPhase> explained_phases(const Result& result, const Explanation& explanation) {
  std::map<std::string_view, const PhaseLoss*> losses;
  for (const PhaseLoss& loss : explanation.account.phases) losses[loss.phase] = &loss;
  std::vector<ExplainedPhase> phases;
  for (const auto& [name, time] : result.phases) {
    ExplainedPhase& phase = phases.emplace_back(ExplainedPhase{name, time});
    if (const auto loss = losses.find(name); loss != losses.end()) {
      phase.contention = loss->second->contention;
      phase.other = loss->second->other;
    }
    const double at_costs = time - phase.contention - phase.other;
    phase.baseline = at_costs;
    if (explanation.gap)
      for (const auto& [ideal_name, ideal_time] : explanation.gap->baseline.phases)
        if (ideal_name == name) phase.baseline = ideal_time;
    if (std::abs(at_costs - phase.baseline) > rounding_share * *result.time) phase.schedule = at_costs - phase.baseline;
  }
  return phases;
}

void add_gap(Json& object, const Gap& gap, const simulator::PathTerms& path) {
  object["gap"] = {{"from", gap.formula.name}};
  for (std::size_t cause = 0; cause < cause_names.size(); ++cause)
    object["gap"]["terms"].push_back({{"cause", cause_names[cause]}, {"time", gap.terms[cause]}});
  Json& explanation = object["explanation"];
  explanation["formula"] = {{"name", gap.formula.name},
                            {"text", gap.formula.text},
                            {"note", gap.formula.note},
                            {"time", gap.coefficients.time},
                            {"linear", gap.coefficients.linear}};
  for (std::size_t kind = 0; kind < cost_kinds.size(); ++kind)
    explanation["coefficients"].push_back({{"cost", cost_kinds[kind].name},
                                           {"formula", gap.coefficients.of[kind]},
                                           {"path", count_as_json(path.*cost_kinds[kind].counted)}});
}

}  // namespace

std::optional<algorithms::Formula> formula_to_explain(Point& point, const std::optional<std::string>& against) {
  if (against) return choose_formula(point, *against);
  const std::vector<algorithms::Formula> formulas = formulas_of(point);
  for (const char* name : {"grama", "gergel"})
    if (const auto found = std::ranges::find(formulas, name, &algorithms::Formula::name); found != formulas.end())
      return *found;
  return formulas.empty() ? std::nullopt : std::optional(formulas.front());
}

Explanation explanation_of(const Point& point, const Result& result, PathAccount account,
                           const std::optional<algorithms::Formula>& formula) {
  Explanation explanation{.account = std::move(account)};
  if (formula && result.uncounted.empty()) explanation.gap = measure_gap(point, result, explanation.account, *formula);
  explanation.phases = explained_phases(result, explanation);
  explanation.sentences = sentences_about(point, result, explanation);
  return explanation;
}

ExplainedRun explain(Point point, const std::optional<std::string>& against) {
  if (point.engine->is_real)
    throw platforms::InputError("explain needs the critical path, which the engine {} does not record; use engine s4u",
                                point.engine->name);
  const auto formula = formula_to_explain(point, against);
  if (formula) time_by(*formula, symbols_of(point));  // refuses one without a value before the run
  const Json answer = unpacked(run_in_child(point, [&](RunOptions options) {
    options.trace_level = simulator::TraceLevel::delays;
    const Run run = run_here(point, options);
    return packed({{"record", packed_result(run.result)},
                   {"account", run.result.is_ok() ? account_as_json(account_of(point.machine, run)) : Json()}});
  }));
  ExplainedRun explained{unpacked_result(answer["record"])};
  if (explained.result.is_ok())
    explained.explanation = explanation_of(point, explained.result, account_from(answer["account"]), formula);
  return explained;
}

void add_explanation(Json& object, const Explanation& explanation, const Result& result) {
  object["gap"] = nullptr;
  object["explanation"] = {{"sentences", explanation.sentences},
                           {"formula", nullptr},
                           {"coefficients", Json::array()},
                           {"phases", Json::array()},
                           {"links", Json::array()},
                           {"departures", Json::array()}};
  if (explanation.gap) add_gap(object, *explanation.gap, *result.path);
  Json& lists = object["explanation"];
  for (const auto& [name, time, baseline, schedule, contention, other] : explanation.phases)
    lists["phases"].push_back({{"name", name},
                               {"time", time},
                               {"baseline", baseline},
                               {"schedule", schedule},
                               {"contention", contention},
                               {"other", other}});
  for (const auto& [name, phase, messages, time] : explanation.account.links)
    lists["links"].push_back({{"name", name}, {"phase", phase}, {"messages", messages}, {"time", time}});
  for (const auto& [cause, time, place] : explanation.account.deviations)
    lists["departures"].push_back({{"cause", platforms::deviation_names[static_cast<std::size_t>(cause)]},
                                   {"name", deviation_in_words(cause, time)},
                                   {"time", time},
                                   {"place", place}});
}

}  // namespace experiments
