#pragma once

#include <string>
#include <vector>

#include "experiments/analysis/gap.hpp"

namespace experiments {

/// The gap in plain words: the verdict, and then each cause that has a share in it.
std::vector<std::string> sentences_about(const Gap& gap, const Point& point, const algorithms::Formula& formula,
                                         const Coefficients& coefficients);

/// Such as `a, b and c`.
std::string listed_in_words(const std::vector<std::string>& items);

/// Such as `65,536` or `18.52`.
std::string format_coefficient(double value);

}  // namespace experiments
