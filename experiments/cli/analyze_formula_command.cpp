#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <set>

#include "experiments/analysis/found_formula.hpp"
#include "experiments/cli/options.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/standard_input.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/multiplication.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

Json range_record(const FormulaRange& range) {
  const auto ends = [](const auto& both) { return Json{count_as_json(both.first), count_as_json(both.second)}; };
  Json costs;
  for (const auto& [name, value] : range.costs)
    costs[name] = std::holds_alternative<double>(value) ? Json(std::get<double>(value)) : Json(value_text(value));
  return {
      {"n", range.n ? ends(*range.n) : Json()}, {"p", ends(range.p)}, {"where", range.conditions}, {"costs", costs}};
}

Json formula_record(const FoundFormula& found) {
  const CostFormula& formula = found.formula;
  Json runs = Json::array();
  for (const auto* some : {&found.fitted_on, &found.checked_on})
    for (const CountedRun& run : *some)
      runs.push_back({{"n", count_as_json(run.sample.n)},
                      {"p", count_as_json(run.sample.p)},
                      {"startups", count_as_json(run.result.path->startups)},
                      {"words", count_as_json(run.result.path->words)},
                      {"flops", count_as_json(run.result.path->flops)},
                      {"time", *run.result.time},
                      {"formula", time_of(formula, run)},
                      {"fitted", some == &found.fitted_on}});
  const std::string growth = found.isoefficiency.value_or("");
  return {{"formula", formula.text()},
          {"exact", found.exact},
          {"reason", found.exact ? Json() : Json(found.reason)},
          {"range", found.range ? range_record(*found.range) : Json()},
          {"error", found.error},
          {"startups", sum_text(formula.startups, formula.side)},
          {"words", sum_text(formula.words, formula.side)},
          {"flops", sum_text(formula.flops, formula.side)},
          {"isoefficiency", growth.empty() ? Json() : Json(growth)},
          {"difference", found.difference ? Json(found.difference->text()) : Json()},
          {"runs", runs},
          {"notices", found.notices}};
}

std::string range_of_runs(const FoundFormula& found) {
  std::set<double> processors, orders;
  for (const auto* some : {&found.fitted_on, &found.checked_on})
    for (const CountedRun& run : *some) {
      processors.insert(run.sample.p);
      if (run.point.settings.contains("n")) orders.insert(run.sample.n);
    }
  const std::string text = fmt::format("p = {}", fmt::join(processors, ", "));
  return orders.empty() ? text : fmt::format("{} and n from {} to {}", text, *orders.begin(), *orders.rbegin());
}

std::string range_text(const FormulaRange& range) {
  const auto span = [](const char* name, const std::pair<double, double>& ends) {
    return ends.first == ends.second ? fmt::format("{} = {}", name, ends.first)
                                     : fmt::format("{} from {} to {}", name, ends.first, ends.second);
  };
  std::string text = span("p", range.p) + (range.n ? " and " + span("n", *range.n) : "");
  if (!range.conditions.empty()) text += ", where " + listed_in_words(range.conditions);
  return text;
}

std::string costs_text(const FormulaRange& range) {
  std::vector<std::string> costs;
  for (const auto& [name, value] : range.costs) {
    const auto* seconds = std::get_if<double>(&value);
    costs.push_back(name + " = " + (seconds ? platforms::format_seconds(*seconds) : value_text(value)));
  }
  return listed_in_words(costs);
}

void print_verdict(const FoundFormula& found) {
  fmt::print("T {} {}\n\n", found.range ? "=" : "≈", found.formula.text());
  if (found.exact)
    fmt::print("This is exact on the ideal network, at any costs.\nIt was checked for {}.\n\n",
               range_text(*found.range));
  else if (found.range)
    fmt::print(
        "This holds only in a range: for {},\non the ideal network with {}.\nIt is not exact beyond that: {}.\n\n",
        range_text(*found.range), costs_text(*found.range), printable(found.reason));
  else
    fmt::print(
        "This is not known to be exact, and is off by up to {:.2g}%: {}.\nThe runs had {}, on the ideal network.\n\n",
        found.error < 1e-9 ? 0 : 100 * found.error, printable(found.reason), range_of_runs(found));
}

void print_found_formula(const FoundFormula& found) {
  const CostFormula& formula = found.formula;
  print_verdict(found);
  Table table("ll");
  table.add({"Start-ups", sum_text(formula.startups, formula.side)});
  table.add({"Words", sum_text(formula.words, formula.side)});
  table.add({"Flops", sum_text(formula.flops, formula.side)});
  if (formula.side.text == "q") table.add({"q", "the side of the algorithm's grid"});
  if (const auto& growth = found.isoefficiency)
    table.add({"Isoefficiency", growth->empty() ? "none: the efficiency falls with p, however large n is"
                                                : fmt::format("the work must grow like {}", *growth)});
  if (found.difference) {
    const std::string_view name = plan_of(found.fitted_on[0].point).algorithm->name;
    const std::string more = found.difference->text();
    table.add({fmt::format("Beside {}", name),
               more == "0" ? "no term differs from its exact formula" : "its exact formula, plus " + more});
  }
  fmt::print("{}", table.text());
}

int analyze_formula(const Arguments& arguments) {
  if (!arguments.formulas.empty())
    throw platforms::InputError("this analysis finds the formula itself; leave out --formula");
  ValueLists lists = arguments.settings;
  const std::vector<Value> processors = lists["p"], orders = lists["n"];
  lists.erase("p");
  lists.erase("n");
  const Given given = single_values(lists);
  FoundFormula found;
  with_shared_input(given.contains("program") && !given.contains("input"),
                    [&] { found = find_formula(given, processors, orders, timeout_seconds(arguments)); });
  for (const std::string& notice : found.notices) print_notice(notice);
  if (arguments.has("--json"))
    fmt::print("{}\n", json_line(formula_record(found)));
  else
    print_found_formula(found);
  return 0;
}

}  // namespace

extern const Command formula_command{
    .name = "analyze formula",
    .summary = "Find the cost formula of your own MPI program, or of an algorithm, from its runs",
    .example = "meshmul analyze formula -p 4,9,16,25,36 -n 60..300:+60 -- cannon.c {n}",
    .options = {{"--json", "", "print the formula, whether it is exact, and the runs as JSON"},
                {"--timeout", "SECONDS", "stop a run that takes longer than this on the host"}},
    .run = analyze_formula,
};

}  // namespace experiments
