#pragma once

#include "algorithms/methods/all.hpp"
#include "experiments/running/results.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {

/// For a user's formula that stands for an algorithm of its own: on the point's problem and machine, it has all `p`
/// processors in a square.
inline Symbols rival_symbols(const Point& point) {
  Symbols symbols = symbols_of(point);
  for (const platforms::Setting& setting : algorithms::variant_settings()) symbols.erase(std::string(setting.name));
  symbols["p"] = point.p;
  for (const char* side : {"q", "grid_rows", "grid_inner", "grid_cols"}) symbols[side] = std::sqrt(point.p);
  derive_symbols(symbols);
  return symbols;
}

/// A formula that is named like an algorithm could not be told from it, and is an InputError.
inline void check_rivals_have_own_names(const std::vector<UserFormula>& formulas) {
  for (const UserFormula& formula : formulas)
    if (platforms::find_name(formula.name, setting_named("algorithm").choices))
      throw platforms::InputError("the formula {} has the name of an algorithm; choose another", formula.name);
}

}  // namespace experiments
