#pragma once

#include "experiments/analysis/explanation.hpp"

namespace experiments {

/// The explanation in plain words: the verdict, and then each cause from the largest down.
std::vector<std::string> sentences_about(const Point& point, const Result& result, const Explanation& explanation);

/// Such as `a slow node`, for one that adds `time`.
std::string deviation_in_words(platforms::Deviation cause, double time);

/// Such as `65,536` or `18.52`.
std::string format_coefficient(double value);

}  // namespace experiments
