#pragma once

#include "experiments/analysis/coefficients.hpp"
#include "experiments/formulas/terms.hpp"
#include "experiments/running/workload.hpp"

// The runs from which a formula is found.
namespace experiments {

/// A run on the ideal network that went well.
struct CountedRun {
  Point point;
  Result result;
  Sample sample;

  /// Such as `n = 60, p = 4`.
  std::string place() const;
};

/// One of the three counts of a critical path.
struct PathCount {
  const char* name;
  Sum CostFormula::*sum;
  const CostKind& kind;

  double of(const CountedRun& run) const { return *run.result.path.*kind.counted; }
};
constexpr std::array<PathCount, 3> path_counts{{{"start-ups", &CostFormula::startups, cost_kinds[0]},
                                                {"words", &CostFormula::words, cost_kinds[1]},
                                                {"flops", &CostFormula::flops, cost_kinds[3]}}};

/// A run to be made, at the user's costs or else with `only` one count taking time.
struct CountRequest {
  Sample sample;
  const PathCount* only = nullptr;
};

/// Runs one workload at chosen orders and numbers of processors.
class PathCounter {
 public:
  /// `given` has all settings but n and p. `timeout` is for each run.
  PathCounter(Given given, std::optional<double> timeout);

  /// Every order at every p, less the runs that fail. Either list may be empty for a built-in algorithm, which then
  /// gets values that suit its grid. No run at all is a RunFailure, and runs that can have no formula are an
  /// InputError.
  std::vector<CountedRun> count(std::vector<Value> processors, std::vector<Value> orders);
  /// Runs that the user did not ask for, so their output is not marked, and they may take only half of the free memory
  /// and by default `timeout` seconds. It throws if one is refused or fails.
  std::vector<CountedRun> count_further(const std::vector<CountRequest>& trials, double timeout) const;

  /// Known once `count` has run.
  const Side& side() const { return side_; }
  const std::vector<std::string>& notices() const { return notices_; }

 private:
  Point point_at(const Value& p, const std::optional<Value>& n) const;
  std::vector<Point> points_at(const std::vector<Value>& processors, const std::vector<Value>& orders) const;
  std::vector<Value> processors_that_suit() const;
  std::vector<Value> orders_that_suit(const std::vector<Value>& processors) const;
  void take_lockstep_if_needed(const std::vector<Value>& processors, const std::vector<Value>& orders);
  void check_n_reaches_program(const std::vector<Point>& points) const;
  CountedRun counted(const Point& point, Result result) const;

  Given given_;
  std::optional<double> timeout_;
  Side side_;
  bool has_order_ = false;
  std::vector<std::string> notices_;
};

}  // namespace experiments
