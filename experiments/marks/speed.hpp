#pragma once

#include "experiments/running/point.hpp"
#include "experiments/running/result.hpp"
#include "experiments/settings/test_rules.hpp"

namespace experiments {

/// What a test asks of the speed of every program at one point.
class SpeedRules {
 public:
  struct Verdict {
    /// The share of the points for speed that is earned, from 0 to 1.
    double share = 1;
    /// Why it is less than 1.
    std::string reason;
  };

  /// It simulates the algorithms that the rules name. Rules that have no value here are an InputError.
  /// `reference` may be null.
  SpeedRules(const TestRules& rules, const Point& point, const Result* reference);

  /// Why the time of a right run says nothing of how well it does the job in parallel. Empty if it does.
  std::string why_not_comparable(const Result& result) const;
  Verdict judge(const Result& result) const;

 private:
  struct Bound {
    std::string_view key;
    std::string formula;
    double most;
  };

  double work_of(const Result& result) const;
  double usual_least_work(const TestRules& rules, const Point& point) const;
  bool is_serial(const Result& result) const;

  double t_flop_;
  /// The reference's run, or else that of an algorithm in a bound.
  std::optional<Result> model_;
  std::vector<Bound> bounds_;
  bool is_about_time_;
  double least_work_;
};

}  // namespace experiments
