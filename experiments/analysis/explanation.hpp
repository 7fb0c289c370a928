#pragma once

#include <optional>
#include <string>

#include "experiments/running/record.hpp"

namespace experiments {

/// Why `explain` would refuse the point. Empty when it would not.
std::string cannot_explain_because(const Point& point);

/// Runs the point, and again without arithmetic under each of the textbook's assumptions, all in child processes.
/// `against` is a formula's name or text. The result is the run's record, and unless that has failed also
///
///     "gap": {"from": NAME, "terms": [{"cause", "time"}]},       all six causes; they add up to time − formula
///     "explanation": {
///       "sentences": [TEXT],                                     the verdict first
///       "formula": {"name", "text", "note", "time", "linear"},   the time is there even where `exact` is null
///       "coefficients": [{"cost", "formula", "path"}],           of t_s, t_w, t_h and t_flop
///       "phases": [{"name", "time", "baseline", "contention"}],  on the critical path; `baseline` is the idealised run
///       "links": [{"name", "phase", "messages", "time"}]}        where that path lost most, and how many shared each
Record explain(const Point& point, const std::optional<std::string>& against);

}  // namespace experiments
