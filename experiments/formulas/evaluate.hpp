#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platforms/base/names.hpp"

namespace experiments {

using Symbols = std::map<std::string, double, std::less<>>;

/// The symbols that an expression uses. Bad syntax or a symbol outside `known` is an InputError.
/// Expressions have + - * / ^, brackets, and log2, ln, ceil, floor, sqrt, cbrt, min and max.
std::vector<std::string> symbols_in(std::string_view text, platforms::Names known);

/// The text must be one that `symbols_in` accepts. Gives nothing if a symbol is absent, or the value is not finite.
std::optional<double> evaluate(std::string_view text, const Symbols& symbols);

/// For the program's own formulas, when each is evaluated many times. A text is parsed once.
class FormulaCache {
 public:
  /// It needs all its symbols.
  double value_of(const std::string& text, const Symbols& symbols);

 private:
  struct Parsed;
  std::map<std::string, std::shared_ptr<Parsed>> parsed_;
};

/// 64^(1/3) is just under 4 in floating point, and must count as 4.
constexpr double whole_tolerance = 1e-13;
double whole_if_near(double value);

}  // namespace experiments
