#include "experiments/analysis/fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "experiments/running/run.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/quantity.hpp"

namespace experiments {
namespace {

// A simulated time is piecewise linear in the costs, and its coefficients are the critical path's counts. Where that
// path lost time to shared links or stayed within nodes they are not, and come from simulating again with each cost a
// little higher.
std::vector<Coefficients> simulated_slopes(const std::vector<Point>& points, const CostChoice& fitted) {
  struct Nudge {
    std::size_t row, kind;
    double by;
  };
  std::vector<Coefficients> rows;
  std::vector<Nudge> nudges;
  std::vector<Point> nudged;
  for (const Result& run : simulate_all(points)) {
    const simulator::PathTerms& path = *run.path;
    Coefficients& row = rows.emplace_back(Coefficients{*run.time});
    row.linear = path.contention == 0 && path.other == 0 && points[rows.size() - 1].machine.ranks_per_node == 1;
    for (const std::size_t kind : fitted) {
      if (all_costs[kind].within_node && points[rows.size() - 1].machine.ranks_per_node == 1) continue;
      row.of[kind] = path.*all_costs[kind].counted;
      if (row.linear || row.of[kind] == 0) continue;
      nudges.push_back({rows.size() - 1, kind, 1e-6 * row.time / row.of[kind]});
      nudged.push_back(points[rows.size() - 1]);
      nudged.back().machine.costs.*all_costs[kind].cost += nudges.back().by;
    }
  }
  const std::vector<Result> runs = simulate_all(nudged);
  for (std::size_t at = 0; at < runs.size(); ++at) {
    const auto [row, kind, by] = nudges[at];
    rows[row].of[kind] = (*runs[at].time - rows[row].time) / by;
  }
  return rows;
}

// The fit sets its costs, so runs that differ only in those are one point.
std::string identity_of(const Point& point, const CostChoice& fitted) {
  Given settings = point.settings;
  for (const std::size_t kind : fitted) settings.erase(std::string(all_costs[kind].name));
  std::string text;
  for (const auto& [name, value] : settings) text += name + '=' + value_text(value) + '\0';
  return text;
}

double length_of(const Vector& vector) { return static_cast<double>(std::sqrt(squared_length(vector))); }

Fit fit_at(const TimeModel& model, const std::vector<double>& times, const platforms::Costs& costs) {
  Fit fit{model.name(), model.fitted(), costs, model.at(costs)};
  for (std::size_t row = 0; row < times.size(); ++row) fit.errors.push_back(fit.rows[row].time / times[row] - 1);
  return fit;
}

// How each row's relative error grows with each fitted cost.
std::vector<Vector> error_slopes(const Fit& fit, const std::vector<double>& times) {
  std::vector<Vector> columns;
  for (const std::size_t kind : fit.fitted) {
    Vector& column = columns.emplace_back();
    for (std::size_t row = 0; row < times.size(); ++row) column.push_back(fit.rows[row].of[kind] / times[row]);
  }
  return columns;
}

// The best costs if the coefficients stayed as they are, and how far that would move the errors.
std::pair<platforms::Costs, double> next_costs(const Fit& fit, const std::vector<double>& times) {
  const std::vector<Vector> columns = error_slopes(fit, times);
  Vector target(times.size()), change(times.size());
  for (std::size_t row = 0; row < times.size(); ++row) {
    target[row] = -fit.errors[row];
    for (std::size_t at = 0; at < columns.size(); ++at)
      target[row] += columns[at][row] * fit.costs.*all_costs[fit.fitted[at]].cost;
  }
  const std::vector<double> best = non_negative_least_squares(columns, target);
  platforms::Costs costs = fit.costs;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const double old = std::exchange(costs.*all_costs[fit.fitted[at]].cost, best[at]);
    for (std::size_t row = 0; row < times.size(); ++row) change[row] += columns[at][row] * (best[at] - old);
  }
  return {costs, length_of(change)};
}

}  // namespace

TimeModel::TimeModel(std::string name, std::vector<Point> points, CostChoice fitted)
    : name_(std::move(name)), fitted_(std::move(fitted)) {
  std::map<std::string, std::size_t> positions;
  for (Point& point : points) {
    const auto [known, is_new] = positions.emplace(identity_of(point, fitted_), points_.size());
    point_of_run_.push_back(known->second);
    if (is_new) points_.push_back(std::move(point));
  }
  if (name_ == "simulation") return;
  for (Point& point : points_) formulas_.push_back(choose_formula(point, name_));
  name_ = formulas_.front().name;
}

std::vector<Coefficients> TimeModel::at(const platforms::Costs& costs) const {
  const std::vector<Coefficients> distinct = of_each_point(costs);
  std::vector<Coefficients> rows;
  for (const std::size_t point : point_of_run_) rows.push_back(distinct[point]);
  return rows;
}

std::vector<Coefficients> TimeModel::of_each_point(const platforms::Costs& costs) const {
  std::vector<Point> points = points_;
  for (Point& point : points)
    for (const std::size_t kind : fitted_) point.machine.costs.*all_costs[kind].cost = costs.*all_costs[kind].cost;
  if (formulas_.empty()) return simulated_slopes(points, fitted_);

  std::vector<Coefficients> rows;
  for (std::size_t row = 0; row < points.size(); ++row) {
    Symbols symbols = symbols_of(points[row]);
    for (const CostKind& kind : cost_kinds) symbols[kind.name] = points[row].machine.costs.*kind.cost;
    derive_symbols(symbols);
    rows.push_back(coefficients_of(formulas_[row], symbols));
  }
  return rows;
}

double Fit::rms_error() const { return length_of(errors) / std::sqrt(errors.size()); }

// Gauss–Newton. A step that overshoots a corner of the model is halved.
Fit fit_costs(const TimeModel& model, const std::vector<double>& times, const platforms::Costs& start) {
  constexpr int most_steps = 30, most_halvings = 4;
  Fit fit = fit_at(model, times, start);
  for (int step = 0; step < most_steps; ++step) {
    auto [costs, change] = next_costs(fit, times);
    if (change <= 1e-12 + 1e-5 * length_of(fit.errors)) break;
    Fit trial = fit_at(model, times, costs);
    for (int halving = 0; halving < most_halvings && trial.rms_error() >= fit.rms_error(); ++halving) {
      for (const CostKind& kind : all_costs) costs.*kind.cost = (costs.*kind.cost + fit.costs.*kind.cost) / 2;
      trial = fit_at(model, times, costs);
    }
    if (trial.rms_error() >= fit.rms_error()) break;
    fit = std::move(trial);
  }
  return fit;
}

Fit fit_costs_from_anywhere(const TimeModel& model, const std::vector<double>& times, const platforms::Costs& start) {
  Fit best = fit_costs(model, times, start);
  if (std::ranges::all_of(best.rows, &Coefficients::linear)) return best;
  for (const std::size_t kind : model.fitted())
    for (const double factor : {1e-3, 1e3}) {
      platforms::Costs costs = start;
      costs.*all_costs[kind].cost *= factor;
      if (Fit fit = fit_costs(model, times, costs); fit.rms_error() < best.rms_error()) best = std::move(fit);
    }
  return best;
}

Confidence confidence_in(const Fit& fit, const std::vector<double>& times) {
  // Nearer than this to what the other costs can do, an error of 1% in the times moves a cost by all of its effect.
  constexpr double least_independence = 0.01;
  const std::vector<Vector> columns = error_slopes(fit, times);
  const double spare_rows = static_cast<double>(times.size()) - static_cast<double>(columns.size());
  Confidence confidence;
  std::vector<std::string> absent, confounded;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const CostKind& kind = all_costs[fit.fitted[at]];
    std::vector<Vector> others = columns;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(at));
    const double length = length_of(columns[at]);
    const auto own = static_cast<double>(std::sqrt(least_squares(others, columns[at]).squared_error));
    if (own <= least_independence * length) {
      (length == 0 ? absent : confounded).emplace_back(kind.name);
      continue;
    }
    if (spare_rows <= 0) continue;
    const double uncertainty = length_of(fit.errors) / std::sqrt(spare_rows) / own;
    confidence.uncertainty[fit.fitted[at]] = uncertainty;
    if (fit.rms_error() > 1e-9 && 2 * uncertainty > fit.costs.*kind.cost)
      confidence.warnings.push_back(fmt::format("the data cannot tell {} from zero: it is {}, give or take {}",
                                                kind.name, platforms::format_seconds(fit.costs.*kind.cost, 3),
                                                platforms::format_seconds(uncertainty, 2)));
  }
  if (!absent.empty())
    confidence.warnings.push_back(
        fmt::format("no row depends on {}, so the data cannot tell its value", listed_in_words(absent)));
  if (!confounded.empty())
    confidence.warnings.push_back(
        fmt::format("the data cannot tell {} apart{}, so other values fit as well; measure more block sizes n/q, or "
                    "fix a cost with its flag",
                    listed_in_words(confounded), confounded.size() == 1 ? " from the other costs" : ""));
  if (spare_rows <= 0)
    confidence.warnings.emplace_back("there are no more rows than costs to fit, so a small error proves nothing");
  return confidence;
}

}  // namespace experiments
