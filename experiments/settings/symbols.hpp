#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "algorithms/grid/algorithm.hpp"
#include "experiments/formulas/evaluate.hpp"
#include "experiments/settings/table.hpp"

namespace experiments {

/// Every symbol that a formula may use.
std::vector<std::string_view> formula_symbols();

/// Sets m = n/q, L = ⌈log₂ q⌉, c = t_s + t_w·m² and W = 2·n³/p·t_flop, after other symbols were changed.
void derive_symbols(Symbols& symbols);

/// As they read for square matrices, even blocks and the default settings.
std::vector<algorithms::Formula> built_in_formulas(const algorithms::Algorithm& algorithm);

struct UserFormula {
  std::string name, text;
};

/// Bad syntax, an unknown symbol or the name of a built-in formula is an InputError.
UserFormula checked_formula(std::string_view name, std::string_view text);

/// From `name=text`; text alone is named `mine`.
UserFormula parse_formula(std::string_view definition);

}  // namespace experiments
