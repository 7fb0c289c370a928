#include "experiments/running/results.hpp"

#include <cmath>

namespace experiments {
namespace {

std::string why_machine_has_no_closed_form(const Point& point) {
  const MachineSetup& machine = point.machine;
  if (point.machine.noise > 0) return "compute times are noisy";
  if (!machine.slow.empty()) return "the machine has slow parts";
  if (machine.ranks() == 1) return "";
  if (machine.costs.eager_bytes > 0) return "eager sends do not wait for their receives";
  if (machine.costs.g > 0) return "with g, a node's messages wait for each other";
  if (machine.costs.t_h > 0) return "with t_h, a message's time depends on its distance";
  if (machine.switching == platforms::Switching::store_and_forward && machine.topology->wiring().diameter() > 1)
    return "with store-and-forward, a message's time depends on its distance";
  return "";
}

// The estimate is of first order, so it gets a margin. It also grows without end, while a run that has forgotten its
// beginning still averages over many messages.
void note_magnified_rounding(Result& result, double estimate) {
  constexpr double margin = 3, unseen = 1e-7, most_seen = 0.05;
  if (margin * estimate <= unseen) return;
  result.time_uncertainty = std::min(most_seen, std::pow(10, std::ceil(std::log10(margin * estimate))));
  result.notices.push_back(fmt::format(
      "this run magnifies rounding, since each delay on a crowded link changes which messages meet next; its time is "
      "uncertain by about 1 part in {}",
      platforms::format_count(std::round(1 / *result.time_uncertainty))));
}

std::string why_not_uniform(const MachineSetup& machine) {
  if (!machine.tables.empty()) return "times come from measured tables";
  if (machine.ranks_per_node > 1) return "ranks share nodes";
  if (machine.costs.memory_t_w > 0) return "memory bandwidth limits the products";
  if (machine.costs.link_t_w) return "the links are slower than t_w";
  return "the platform's hosts or routes differ in speed";
}

}  // namespace

Symbols symbols_of(const Point& point) {
  Symbols symbols;
  for (const auto& [name, value] : point.settings)
    if (const auto* number = std::get_if<double>(&value)) symbols[name] = *number;
  symbols["p"] = point.machine.ranks();
  symbols["q"] = std::sqrt(point.machine.ranks());
  if (point.model())
    for (const auto& [name, value] : point.model()->symbols()) symbols[name] = value;
  derive_symbols(symbols);
  return symbols;
}

std::vector<algorithms::Formula> formulas_of(const Point& point) {
  std::vector<algorithms::Formula> formulas;
  if (point.model()) {
    formulas = point.model()->formulas();
    if (formulas[0].fails_because.empty()) formulas[0].fails_because = why_machine_has_no_closed_form(point);
  }
  for (const UserFormula& formula : point.formulas) formulas.push_back({formula.name, formula.text});
  return formulas;
}

void set_formulas(Result& result, const Point& point) {
  std::vector<algorithms::Formula> formulas = formulas_of(point);
  if (point.model() && formulas[0].fails_because.empty()) formulas[0].fails_because = result.no_exact_because;
  const Symbols symbols = symbols_of(point);
  result.q = symbols.at("q");
  result.formulas.clear();
  if (!result.uncounted.empty()) return;  // a lower bound agrees with no formula, and refutes none
  for (const algorithms::Formula& formula : formulas) {
    FormulaTime& beside = result.formulas.emplace_back(FormulaTime{formula.name, formula.text});
    if (formula.fails_because.empty())
      beside.time = evaluate(formula.text, symbols);
    else
      result.no_exact_because = formula.fails_because;
    if (beside.time == result.time)
      beside.error = 0;
    else if (beside.time && *beside.time != 0)
      beside.error = *result.time / *beside.time - 1;
  }
}

Result result_of(const Point& point, const simulator::Outcome& outcome) {
  Result result{.settings = point.settings,
                .time = outcome.time,
                .path = outcome.path,
                .deviations = outcome.deviations,
                .phases = outcome.phases,
                .compute_time = outcome.compute_time,
                .comm_time = outcome.comm_time,
                .processors_used = point.machine.ranks(),
                .messages = outcome.messages,
                .words = outcome.words,
                .notices = point.notices};
  if (outcome.compute_time && outcome.comm_time) {
    const double idle = outcome.time - *outcome.compute_time - *outcome.comm_time;
    result.idle_time = idle > 1e-11 * outcome.time ? idle : 0.0;  // less is the rounding of long sums
  }
  if (point.model()) {
    if (!outcome.uniform) result.no_exact_because = why_not_uniform(point.machine);
    result.lower_bound = point.model()->lower_bound(point.machine.ranks());
  }
  note_magnified_rounding(result, outcome.rounding);
  set_formulas(result, point);
  set_speedup(result, point);
  return result;
}

}  // namespace experiments
