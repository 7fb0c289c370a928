#pragma once

#include "experiments/analysis/gap.hpp"

namespace experiments {

/// A phase's time on the critical path: `baseline + schedule + contention + other`.
struct ExplainedPhase {
  std::string name;
  double time = 0, baseline = 0;
  /// What imbalance, overlap and distance change.
  double schedule = 0;
  double contention = 0, other = 0;
};

/// Why a run took the time that it did.
struct Explanation {
  /// The verdict first, and then the causes from the largest down.
  std::vector<std::string> sentences;
  /// Absent for a user's program that is set beside no formula.
  std::optional<Gap> gap;
  std::vector<ExplainedPhase> phases;
  PathAccount account;
};

/// The formula of that name, or with that text, which then joins the point's own. Without `against` it is the
/// textbook's, or else the first that the point has.
std::optional<algorithms::Formula> formula_to_explain(Point& point, const std::optional<std::string>& against);

/// The run must be ok.
Explanation explanation_of(const Point& point, const Result& result, PathAccount account,
                           const std::optional<algorithms::Formula>& formula);

struct ExplainedRun {
  Result result;
  /// Absent if the run failed.
  std::optional<Explanation> explanation;
};

/// Runs the point once, in a child process, and explains that run.
ExplainedRun explain(Point point, const std::optional<std::string>& against);

/// Adds `gap` and `explanation` to a record or a page's data, as docs/reference/analysis.md describes them.
void add_explanation(Json& object, const Explanation& explanation, const Result& result);

/// The explanation in plain words: the verdict, and then each cause from the largest down.
std::vector<std::string> sentences_about(const Point& point, const Result& result, const Explanation& explanation);

/// Such as `a slow node`, for one that adds `time`.
std::string deviation_in_words(platforms::Deviation cause, double time);

/// Such as `65,536` or `18.52`.
std::string format_coefficient(double value);

}  // namespace experiments
