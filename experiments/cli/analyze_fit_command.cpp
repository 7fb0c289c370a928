#include <fmt/core.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <set>

#include "experiments/analysis/fit.hpp"
#include "experiments/cli/command.hpp"
#include "experiments/cli/options.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/multiplication.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

/// The first run whose ranks share nodes, or else the first run.
const MachineSetup& fullest_machine(const MeasuredRuns& runs) {
  const auto shared =
      std::ranges::find_if(runs.points, [](const Point& point) { return point.machine.ranks_per_node > 1; });
  return (shared == runs.points.end() ? runs.points.front() : *shared).machine;
}

bool has_nodes(const MeasuredRuns& runs) { return fullest_machine(runs).ranks_per_node > 1; }

bool is_from_table(const CostKind& kind, const platforms::Tables& tables) {
  if (kind.within_node) return !tables.node_messages.empty();
  return kind.cost == &platforms::Costs::t_flop ? !tables.products.empty() : !tables.messages.empty();
}

/// The costs that the model has.
std::vector<CostKind> costs_of_model(const std::string& model, const MeasuredRuns& runs) {
  std::vector<CostKind> kinds;
  for (const CostKind& kind : all_costs)
    if (is_fittable(kind) && (!kind.within_node || (model == "simulation" && has_nodes(runs)))) kinds.push_back(kind);
  return kinds;
}

/// The fit that is reported, and the one that it was preferred to.
struct FitChoice {
  Fit chosen;
  std::optional<Fit> other;
};

// The simulation is the model whose costs give the measured times again in `meshmul run`. A bare table may instead
// come from a network without contention, which shows in the formula fitting it far better.
FitChoice choose_fit(const MeasuredRuns& runs, const Given& flags, const std::optional<std::string>& model) {
  const bool simulates = !model || *model == "simulation";
  const MachineSetup& machine = fullest_machine(runs);
  CostChoice fitted, of_formula;
  platforms::Costs start;
  for (std::size_t at = 0; at < all_costs.size(); ++at) {
    const CostKind& kind = all_costs[at];
    if (!is_fittable(kind)) continue;
    if (flags.contains(kind.name) || (simulates && is_from_table(kind, machine.tables))) {
      start.*kind.cost = machine.costs.*kind.cost;
    } else if (!kind.within_node || (simulates && has_nodes(runs))) {
      fitted.push_back(at);
      if (!kind.within_node) of_formula.push_back(at);
    }
  }
  if (fitted.empty())
    throw platforms::InputError("t_s, t_w and t_flop are all given{}; leave out those to be fitted",
                                machine.tables.empty() ? "" : ", or come from tables");
  if (of_formula.empty()) return {fit_costs_from_anywhere({"simulation", runs.points, fitted}, runs.times, start)};

  const Fit formula =
      fit_costs_from_anywhere({simulates ? "exact" : *model, runs.points, of_formula}, runs.times, start);
  if (!simulates) return {formula};
  start = formula.costs;
  // A node is faster than the network, and where the two tie the simulated time has a corner.
  for (const std::size_t at : fitted)
    if (const CostKind& kind = all_costs[at]; kind.within_node)
      start.*kind.cost = (kind.cost == &platforms::Costs::node_t_s ? start.t_s : start.t_w) / 4;
  const Fit simulation = fit_costs({"simulation", runs.points, fitted}, runs.times, start);
  if (model || runs.from_sweep || has_nodes(runs) || !machine.tables.empty()) return {simulation};
  if (simulation.rms_error() > 2 * formula.rms_error() + 1e-9) return {formula, simulation};
  return {simulation, formula};
}

Json fit_summary(const Fit& fit, const MeasuredRuns& runs) {
  Json summary;
  for (const CostKind& kind : costs_of_model(fit.model, runs)) summary[kind.name] = fit.costs.*kind.cost;
  summary["model"] = fit.model;
  summary["rms_error"] = fit.rms_error();
  return summary;
}

Json fit_record(const FitChoice& choice, const MeasuredRuns& runs) {
  const Fit& fit = choice.chosen;
  const Confidence confidence = confidence_in(fit, runs.times);
  Json record = fit_summary(fit, runs);
  for (const std::size_t kind : fit.fitted)
    record["uncertainty"][all_costs[kind].name] =
        confidence.uncertainty[kind] ? Json(*confidence.uncertainty[kind]) : Json();
  for (std::size_t row = 0; row < runs.times.size(); ++row) {
    const Point& point = runs.points[row];
    record["rows"].push_back({{"line", runs.lines[row]},
                              {"algorithm", plan_of(point).algorithm->name},
                              {"n", std::llround(symbols_of(point).at("n"))},
                              {"p", point.p},
                              {"time", runs.times[row]},
                              {"fitted", fit.rows[row].time},
                              {"error", static_cast<double>(fit.errors[row])}});
  }
  record["warnings"] = runs.notices;
  for (const std::string& warning : confidence.warnings) record["warnings"].push_back(warning);
  record["other_model"] = choice.other ? fit_summary(*choice.other, runs) : Json();
  return record;
}

std::string model_in_words(const std::string& model, const MeasuredRuns& runs) {
  if (model != "simulation") return "the formula " + printable(model);
  if (runs.from_sweep) return "the simulation, with each row's own settings";
  std::set<std::string> machines;
  for (const Point& point : runs.points)
    machines.insert(fmt::format("{} {} {}", point.machine.shares_links() ? "a" : "an", point.machine.network_name(),
                                point.machine.topology->name()));
  return "the simulation on " + listed_in_words({machines.begin(), machines.end()});
}

// The other model is worth a line only where it gives other costs.
std::string other_model_in_words(const Json& record, const MeasuredRuns& runs) {
  const Json& other = record["other_model"];
  if (other.is_null()) return "";
  std::vector<std::string> costs;
  for (const auto& fitted : record["uncertainty"].items())
    if (const double cost = other[fitted.key()]; std::abs(cost - record[fitted.key()].get<double>()) > 0.01 * cost)
      costs.push_back(fmt::format("{} = {}", fitted.key(), platforms::format_seconds(cost, 4)));
  if (costs.empty()) return "";
  return fmt::format("Fitting {} instead (--model {}) gives {}, with an error of {:.1f}%.\n",
                     model_in_words(other["model"], runs), other["model"].get<std::string>(), listed_in_words(costs),
                     100 * other["rms_error"].get<double>());
}

void print_fit(const Json& record, const MeasuredRuns& runs) {
  using platforms::format_seconds;
  Table costs("lrl"), rows("rlrrrrr");
  for (const CostKind& kind : costs_of_model(record["model"], runs)) {
    const Json uncertainty = record["uncertainty"].value(kind.name, Json("as given"));
    costs.add({kind.name, format_seconds(record[kind.name]),
               uncertainty.is_string()      ? uncertainty.get<std::string>()
               : uncertainty.is_null()      ? "± unknown"
               : record["rms_error"] > 1e-9 ? "± " + format_seconds(uncertainty, 2)
                                            : ""});
  }
  rows.add({"line", "algorithm", "n", "p", "measured", "fitted", "error"});
  double worst = 0;
  for (const Json& row : record["rows"]) {
    rows.add({row["line"].dump(), row["algorithm"], row["n"].dump(), row["p"].dump(), format_seconds(row["time"]),
              format_seconds(row["fitted"]), format_difference(row["error"])});
    worst = std::max(worst, std::abs(row["error"].get<double>()));
  }
  fmt::print("{}\nCosts fitted to {}:\n{}\nThe error is {:.1f}% root mean square, and {:.1f}% at worst.\n{}",
             rows.text("  "), model_in_words(record["model"], runs), costs.text("  "),
             100 * record["rms_error"].get<double>(), 100 * worst, other_model_in_words(record, runs));
}

int analyze_fit(const Arguments& arguments) {
  const Given flags = single_values(arguments.settings);
  const auto headings =
      given_headings(arguments, {"n", "p", "time", "unit", "algorithm", "status", "rows", "inner", "cols", "panel"});
  const MeasuredRuns runs = read_measured_runs(*arguments.get("FILE"), headings, flags, arguments.formulas);
  std::optional<std::string> model = arguments.get("--model");
  if (!model && !arguments.formulas.empty()) model = arguments.formulas.back().name;
  const Json record = fit_record(choose_fit(runs, flags, model), runs);
  if (arguments.has("--json"))
    fmt::print("{}\n", json_line(record));
  else
    print_fit(record, runs);
  std::fflush(stdout);
  for (const Json& warning : record["warnings"]) print_notice(warning.get<std::string>());
  return 0;
}

}  // namespace

extern const Command fit_command{
    .name = "analyze fit",
    .summary = "Fit t_s, t_w and t_flop to measured times",
    .example = "meshmul analyze fit measured.csv -a fox",
    .options = {{"FILE", "", "a table with the columns n, p and time, or a sweep's results.csv", Use::reads, true},
                headings_option,
                {"--model", "MODEL",
                 "simulation, or a formula's name or text [simulation, unless exact fits far better]"},
                {"--json", "", "print the fit as JSON"}},
    .run = analyze_fit,
};

}  // namespace experiments
