#include "experiments/settings/symbols.hpp"

#include <cmath>

#include "algorithms/grid/cost_terms.hpp"
#include "algorithms/methods/all.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {

std::vector<std::string_view> formula_symbols() {
  std::vector<std::string_view> names;
  for (const algorithms::Symbol& symbol : algorithms::derived_symbols()) names.push_back(symbol.name);
  for (const Setting& setting : all_settings())
    if (setting.is_numeric()) names.push_back(setting.name);
  return names;
}

void derive_symbols(Symbols& symbols) {
  symbols["L"] = std::ceil(whole_if_near(std::log2(symbols.at("q"))));
  if (!symbols.contains("n")) return;
  const double n = symbols.at("n"), m = symbols["m"] = n / symbols.at("q");
  symbols["c"] = symbols.at("t_s") + symbols.at("t_w") * m * m;
  symbols["W"] = 2 * n * n * n / symbols.at("p") * symbols.at("t_flop");
}

std::vector<algorithms::Formula> built_in_formulas(const algorithms::Algorithm& algorithm) {
  return algorithm.formulas(algorithms::make_plan(algorithm, {64, 64, 64}, 64, {}));
}

UserFormula checked_formula(std::string_view name, std::string_view text) {
  using platforms::in_quotes;
  using platforms::InputError;
  name = platforms::trim(name);
  constexpr std::size_t longest_name = 200;
  if (name.empty() || name.size() > longest_name)
    throw InputError("the formula {} needs a name of 1 to {} characters", in_quotes(text), longest_name);
  for (const algorithms::Algorithm* algorithm : algorithms::all_algorithms())
    for (const algorithms::Formula& formula : built_in_formulas(*algorithm))
      if (formula.name == name) throw InputError("the formula name {} is built in; choose another", in_quotes(name));
  try {
    symbols_in(text, formula_symbols());
  } catch (const InputError& error) {
    throw InputError("formula {}: {}", in_quotes(name), error.what());
  }
  return {std::string(name), std::string(platforms::trim(text))};
}

UserFormula parse_formula(std::string_view definition) {
  const auto equals = definition.find('=');
  if (equals == std::string_view::npos) return checked_formula("mine", definition);
  return checked_formula(definition.substr(0, equals), definition.substr(equals + 1));
}

}  // namespace experiments
