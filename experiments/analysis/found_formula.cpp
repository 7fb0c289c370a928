#include "experiments/analysis/found_formula.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <set>

#include "experiments/analysis/explanation.hpp"
#include "experiments/formulas/term_search.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

using Runs = std::vector<CountedRun>;
using CountOf = std::function<double(const CountedRun&, const PathCount&)>;

double count_on_path(const CountedRun& run, const PathCount& count) { return count.of(run); }

struct Fitted {
  CostFormula formula;
  /// The first count that no sum gives exactly. It has the nearest sum instead.
  const PathCount* missed = nullptr;
};

Fitted fit_to(const Runs& runs, const Side& side, const CountOf& count_of_run = count_on_path) {
  Fitted fitted{{side}};
  for (const PathCount& count : path_counts) {
    Counts counts;
    for (const CountedRun& run : runs) {
      counts.samples.push_back(run.sample);
      counts.values.push_back(count_of_run(run, count));
    }
    const std::optional<Sum> sum = exact_sum(counts, side);
    fitted.formula.*count.sum = sum ? *sum : nearest_sum(counts, side);
    if (!sum && !fitted.missed) fitted.missed = &count;
  }
  return fitted;
}

bool gives_counts_of(const CostFormula& formula, const Runs& runs) {
  return std::ranges::all_of(runs, [&](const CountedRun& run) {
    return std::ranges::all_of(path_counts, [&](const PathCount& count) {
      return is_same_count(value_of(formula.*count.sum, run.sample), count.of(run));
    });
  });
}

std::set<double> values_in_runs(const Runs& runs, double Sample::*variable) {
  std::set<double> values;
  for (const CountedRun& run : runs) values.insert(run.sample.*variable);
  return values;
}

/// Keeps back the largest p, and the largest n of each p. False where too few would be left.
bool split_for_checking(const Runs& runs, FoundFormula& found) {
  const std::set<double> processors = values_in_runs(runs, &Sample::p), orders = values_in_runs(runs, &Sample::n);
  if (processors.size() == 2 || orders.size() == 2) return false;
  std::map<double, double> largest_n;
  for (const CountedRun& run : runs) largest_n[run.sample.p] = std::max(largest_n[run.sample.p], run.sample.n);
  for (const CountedRun& run : runs) {
    const bool is_kept_back = (processors.size() > 1 && run.sample.p == *processors.rbegin()) ||
                              (orders.size() > 1 && run.sample.n == largest_n[run.sample.p]);
    (is_kept_back ? found.checked_on : found.fitted_on).push_back(run);
  }
  return !found.fitted_on.empty();
}

std::string why_no_sum(const Runs& runs, const PathCount& count) {
  std::map<double, const CountedRun*> first_at;
  for (const CountedRun& run : runs)
    if (const CountedRun& first = *first_at.try_emplace(run.sample.p, &run).first->second;
        first.result.path->startups != run.result.path->startups)
      return fmt::format(
          "the critical path changes with n: at p = {} it has {} start-ups for n = {}, and {} for n = {}", run.sample.p,
          first.result.path->startups, first.sample.n, run.result.path->startups, run.sample.n);
  for (const CountedRun& run : runs)
    if (run.point.settings.contains("n") && std::fmod(run.sample.n, run.sample.side) != 0)
      return fmt::format(
          "the blocks may be uneven, as {} does not divide n = {}; choose orders that every grid divides",
          run.sample.side, run.sample.n);
  if (values_in_runs(runs, &Sample::p).size() < 4 && values_in_runs(runs, &Sample::n).size() < 4)
    return "there may be too few runs; give five values each of n and p";
  return fmt::format("no short sum gives the {}: they may depend on the data or on how p factors, or the path changes",
                     count.name);
}

std::string why_counts_are_not_all(const Runs& runs) {
  for (const CountedRun& run : runs) {
    if (run.point.machine.costs.t_h > 0) return "with t_h, a message's time depends on its distance";
    for (std::size_t cause = 0; cause < platforms::deviation_names.size(); ++cause)
      if (const double time = run.result.deviations.seconds[cause]; std::abs(time) > rounding_share * *run.result.time)
        return fmt::format("some of the time is for {}, which three costs cannot express",
                           deviation_in_words(static_cast<platforms::Deviation>(cause), time));
  }
  return "";
}

FormulaRange range_of(const Runs& runs, const Side& side) {
  const auto ends_of = [&](double Sample::*variable) {
    const std::set<double> values = values_in_runs(runs, variable);
    return std::pair(*values.begin(), *values.rbegin());
  };
  FormulaRange range{.p = ends_of(&Sample::p), .conditions = conditions_of(runs, side)};
  if (runs[0].point.settings.contains("n")) range.n = ends_of(&Sample::n);
  return range;
}

// A setting that is an expression differs from run to run.
FormulaRange range_at_given_costs(const Runs& runs, const Side& side) {
  FormulaRange range = range_of(runs, side);
  const auto as_given = [&](const Point& point, const char* name) {
    const auto given = point.given.find(name);
    return given != point.given.end() && std::holds_alternative<Expression>(given->second) ? given->second
                                                                                           : point.settings.at(name);
  };
  for (const PathCount& count : path_counts)
    range.costs.emplace_back(count.kind.name, as_given(runs[0].point, count.kind.name));
  for (const char* name : {"n", "p"}) {
    std::set<std::string> texts;
    for (const CountedRun& run : runs)
      if (run.point.given.contains(name) && std::holds_alternative<Expression>(run.point.given.at(name)))
        texts.insert(value_text(run.point.given.at(name)));
    if (!texts.empty()) range.conditions.push_back(fmt::format("{} is {}", name, fmt::join(texts, " or ")));
  }
  return range;
}

/// Fits the formula, on all runs unless some can be kept back to check it. Says whether it gives them all.
bool fit_to_given(FoundFormula& found, const Runs& runs, const Side& side) {
  if (split_for_checking(runs, found)) {
    const Fitted fitted = fit_to(found.fitted_on, side);
    found.formula = fitted.formula;
    if (!fitted.missed && gives_counts_of(found.formula, found.checked_on)) return true;
  }
  const Fitted fitted = fit_to(runs, side);
  found.formula = fitted.formula;
  found.fitted_on = runs;
  found.checked_on.clear();
  if (fitted.missed) found.reason = why_no_sum(runs, *fitted.missed);
  return !fitted.missed;
}

void check_beyond_given(FoundFormula& found, Runs runs, const PathCounter& counter) {
  const FurtherRuns further = check_further(found.formula, runs, counter);
  const bool is_confirmed = !found.checked_on.empty() || further.confirm;
  found.checked_on.insert(found.checked_on.end(), further.runs.begin(), further.runs.end());
  found.notices = further.notices;
  if (!is_confirmed) {
    found.reason = further.fault.empty()
                       ? "it meets every run, but none was left to check it on; give more values of n and p"
                       : fmt::format(
                             "it meets the given runs, but {}; the path may change there, or it takes more "
                             "values of n and p",
                             further.fault);
  } else if (!further.fault.empty()) {
    found.reason = further.fault;
    found.range = range_at_given_costs(runs, counter.side());
  } else {
    found.exact = true;
    const FormulaRange given = range_of(runs, counter.side());
    if (given.n && given.n->first != given.n->second && given.p.first != given.p.second)
      found.isoefficiency = found.formula.isoefficiency();
    runs.insert(runs.end(), further.runs.begin(), further.runs.end());
    found.range = range_of(runs, counter.side());
  }
}

Coefficients exact_coefficients(const CountedRun& run) {
  return coefficients_of(formulas_of(run.point).front(), symbols_of(run.point));
}

double count_beyond_exact(const CountedRun& run, const PathCount& count) {
  const auto kind = std::ranges::find(cost_kinds, count.kind.cost, &CostKind::cost) - cost_kinds.begin();
  const double expected = exact_coefficients(run).of[kind], more = count.of(run) - expected;
  return std::abs(more - std::round(more)) <= 1e-6 + 1e-13 * std::abs(expected) ? std::round(more) : more;
}

std::optional<CostFormula> difference_from_exact(const Runs& runs, const Side& side) {
  // A maximum, as overlap gives, has no terms to compare.
  if (!std::ranges::all_of(runs, &Coefficients::linear, exact_coefficients)) return std::nullopt;
  const Fitted fitted = fit_to(runs, side, count_beyond_exact);
  return fitted.missed ? std::nullopt : std::optional(fitted.formula);
}

}  // namespace

FoundFormula find_formula(const Given& given, const std::vector<Value>& processors, const std::vector<Value>& orders,
                          std::optional<double> timeout) {
  PathCounter counter(given, timeout);
  const Runs runs = counter.count(processors, orders);
  if (runs.size() < 2)
    throw platforms::InputError(
        "one run cannot show a formula; give lists for n and p, such as -p 4,9,16,25,36 -n 60..300:+60");
  FoundFormula found;
  const bool gives_counts = fit_to_given(found, runs, counter.side());
  if (const std::string reason = why_counts_are_not_all(runs); !reason.empty())
    found.reason = reason;
  else if (gives_counts)
    check_beyond_given(found, runs, counter);
  for (const Runs* some : {&found.fitted_on, &found.checked_on})
    for (const CountedRun& run : *some)
      if (*run.result.time > 0)
        found.error = std::max(found.error, std::abs(time_of(found.formula, run) / *run.result.time - 1));
  if (found.range && runs[0].point.model()) found.difference = difference_from_exact(runs, counter.side());

  for (const auto* notices : {&runs[0].result.notices, &counter.notices()})
    found.notices.insert(found.notices.begin(), notices->begin(), notices->end());
  for (const auto& [name, variable] : {std::pair{"n", &Sample::n}, {"p", &Sample::p}})
    if (runs[0].point.settings.contains(name) && values_in_runs(runs, variable).size() == 1)
      found.notices.push_back(fmt::format("the formula holds only for {} = {}; give a list to see how it grows", name,
                                          runs[0].sample.*variable));
  return found;
}

}  // namespace experiments
