#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "experiments/analysis/coefficients.hpp"
#include "experiments/formats/headed_table.hpp"
#include "experiments/formulas/least_squares.hpp"
#include "experiments/running/point.hpp"

namespace experiments {

/// Rows of a measurement file, each as the run that it measured.
struct MeasuredRuns {
  std::vector<int> lines;
  std::vector<Point> points;
  std::vector<double> times;
  /// Whether the file is a sweep's, whose rows carry their own settings.
  bool from_sweep = false;
  std::vector<std::string> notices;
};

/// A flag picks the rows that have that value, and supplies it to rows that have none. Costs are only supplied.
MeasuredRuns read_measured_runs(const std::filesystem::path& file, const formats::Headings& headings,
                                const Given& flags, const std::vector<UserFormula>& formulas);

/// t_h is not fitted, since measured times can hardly tell it from t_s.
inline bool is_fittable(const CostKind& kind) { return kind.cost != &platforms::Costs::t_h; }

/// Positions in `all_costs`.
using CostChoice = std::vector<std::size_t>;

/// The times of some runs, as a function of the costs that are being fitted.
class TimeModel {
 public:
  /// `name` is `simulation`, or a formula's name or text.
  TimeModel(std::string name, std::vector<Point> points, CostChoice fitted);

  const std::string& name() const { return name_; }
  const CostChoice& fitted() const { return fitted_; }

  /// The time of every run at these costs. Each run keeps its own values of those that are not fitted.
  std::vector<Coefficients> at(const platforms::Costs& costs) const;

 private:
  std::vector<Coefficients> of_each_point(const platforms::Costs& costs) const;

  std::string name_;
  /// The distinct points, and for each run its position among them.
  std::vector<Point> points_;
  std::vector<std::size_t> point_of_run_;
  CostChoice fitted_;
  /// One for each point; none for the simulation.
  std::vector<algorithms::Formula> formulas_;
};

struct Fit {
  std::string model;
  CostChoice fitted;
  platforms::Costs costs;
  /// The model's time for each measurement, and model/measured − 1.
  std::vector<Coefficients> rows;
  Vector errors;

  double rms_error() const;
};

/// The costs, none negative, at which the model's relative errors have the least sum of squares.
Fit fit_costs(const TimeModel& model, const std::vector<double>& times, const platforms::Costs& start);

/// The best fit from several starts, if the model has corners in which one start may get stuck.
Fit fit_costs_from_anywhere(const TimeModel& model, const std::vector<double>& times, const platforms::Costs& start);

/// How well the measurements determine the costs.
struct Confidence {
  /// Standard errors, by position in `all_costs`. There is none for a cost that is fixed or undetermined.
  std::array<std::optional<double>, all_costs.size()> uncertainty;
  std::vector<std::string> warnings;
};
Confidence confidence_in(const Fit& fit, const std::vector<double>& times);

}  // namespace experiments
