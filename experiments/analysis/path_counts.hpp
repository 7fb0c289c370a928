#pragma once

#include <map>
#include <set>

#include "experiments/analysis/coefficients.hpp"
#include "experiments/formulas/cost_formula.hpp"
#include "experiments/running/workload.hpp"

// The runs from which a formula is found.
namespace experiments {

/// One of the three counts of a critical path.
struct PathCount {
  /// In a sentence, as a row's label, and in a record.
  const char *name, *label, *field;
  const CostKind& kind;
};
constexpr std::array<PathCount, path_count_kinds> path_counts{{{"start-ups", "Start-ups", "startups", cost_kinds[0]},
                                                               {"words", "Words", "words", cost_kinds[1]},
                                                               {"flops", "Flops", "flops", cost_kinds[3]}}};

PerCount counts_in(const simulator::PathTerms& terms);

/// A run on the ideal network.
struct CountedRun {
  Point point;
  Result result;
  Sample sample;
  /// Such as `n = 60, p = 4`.
  std::string place;

  /// On the critical path.
  PerCount counts() const { return counts_in(*result.path); }
  /// On all ranks together.
  PerCount totals() const;
  PerCount costs() const;
  /// How long it takes this computer, in a measure that is the same on every host. 1 is about half a second.
  double effort() const;
  std::string failure() const;
  double time_by(const CostFormula& formula) const { return formula.time(sample, costs()); }
  bool follows(const CostFormula& formula) const;
};
using CountedRuns = std::vector<CountedRun>;

CountedRuns joined(CountedRuns runs, const CountedRuns& more);
std::vector<Sample> samples_of(const CountedRuns& runs);
std::set<double> values_in_runs(const CountedRuns& runs, std::size_t variable);
inline bool varies(const CountedRuns& runs, std::size_t variable) { return values_in_runs(runs, variable).size() > 1; }

/// Runs that went well, and the variables that their formula is to have.
struct Series {
  Variables variables;
  CountedRuns runs;
};

/// The values that the user lists.
struct FormulaLists {
  std::vector<Value> processors, orders;
  /// Each has several.
  std::vector<std::pair<std::string, std::vector<double>>> parameters;
};

/// A run to be made, at the user's costs or at others, of which only the proportions matter.
struct CountRequest {
  Sample sample;
  std::optional<PerCount> costs;
};

/// Runs one workload at chosen values of the variables. No run is made twice.
class PathCounter {
 public:
  /// `given` has all settings but n, p and the varied `parameters`. `timeout` is for each run.
  PathCounter(Given given, std::vector<std::string> parameters, bool has_order, std::optional<double> timeout);

  Point point_at(const Value& p, const std::optional<Value>& n, const Sample& parameters = {}) const;
  /// As the user asked for them. The sides of their samples are p, and some may have failed.
  CountedRuns count(const std::vector<Point>& points);
  /// Runs that the user did not ask for, so their output is not marked, and they may take only half of the free memory
  /// and by default `timeout` seconds. Those that the machine or the grid cannot have count as failed.
  CountedRuns try_further(const std::vector<CountRequest>& requests, double timeout);
  /// The same, with a timeout that suits the runs so far. It throws if one fails or `does_no_work`.
  CountedRuns count_further(const std::vector<CountRequest>& requests);

  /// Many programs refuse a size with a message and exit status 0. They then lack the flops that other runs have.
  bool does_no_work(const CountedRun& run) const;
  bool has_order() const { return has_order_; }
  const Given& given() const { return given_; }
  void set(const std::string& setting, const Value& value) { given_[setting] = value; }

 private:
  Point resolved(Given given, const Value& p, const std::optional<Value>& n, const Sample& parameters) const;
  Point unmarked_point(const CountRequest& request, double timeout) const;
  CountedRun run_at(Point point) const;
  std::string place_of(const Sample& sample) const;
  CountedRuns results_of(CountedRuns runs, const PoolProgress& progress);

  Given given_;
  std::vector<std::string> parameters_;
  bool has_order_;
  std::optional<double> timeout_;
  std::map<std::pair<std::string, PerCount>, Result> known_;
  /// The values of the parameters at which some run has done flops.
  std::set<decltype(Sample::parameters)> with_flops_;
  double slowest_ = 0;
};

}  // namespace experiments
