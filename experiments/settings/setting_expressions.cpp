#include <cmath>
#include <set>

#include "algorithms/grid/cost_terms.hpp"
#include "algorithms/methods/all.hpp"
#include "experiments/formulas/evaluate.hpp"
#include "experiments/settings/given.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::in_quotes;
using platforms::InputError;

std::vector<std::string_view> expression_symbols() {
  std::vector<std::string_view> names{"q"};
  for (const Setting& setting : all_settings())
    if (setting.is_numeric()) names.push_back(setting.name);
  return names;
}

double value_of(const Setting& setting, std::string_view text, const Symbols& symbols) {
  const auto value = evaluate(text, symbols);
  if (!value) throw InputError("{} is {}, which gives no finite number", setting.name, in_quotes(text));
  return setting.kind == Kind::count ? whole_if_near(*value) : *value;
}

class ExpressionEvaluator {
 public:
  ExpressionEvaluator(Given& given, std::vector<std::string>& notices) : given_(given), notices_(notices) {}

  double number(const std::string& name) {
    if (name == "q") return grid_side();
    const Setting& setting = setting_named(name);
    const auto found = given_.find(name);
    if (found == given_.end()) return default_of(setting);
    if (const auto* expression = std::get_if<Expression>(&found->second))
      found->second = worked_out(setting, expression->text);
    if (const auto* rate = std::get_if<platforms::ByteRate>(&found->second))
      found->second = checked_number(setting, rate->word_time(number("word_bytes")));
    return std::get<double>(found->second);
  }

 private:
  double default_of(const Setting& setting) {
    if (!setting.default_text.empty()) return std::get<double>(parse_value(setting, setting.default_text));
    if (setting.name == "rows" || setting.name == "inner" || setting.name == "cols") return number("n");
    throw InputError("an expression uses {}, which is not given", setting.name);
  }

  // The side of the grid when the matrices are too large to limit it.
  double grid_side() {
    const auto name = given_.find("algorithm");
    const auto p = static_cast<int>(number("p"));
    if (name == given_.end()) return std::sqrt(p);
    algorithms::Variant variant;
    if (given_.contains("copies")) variant.own["copies"] = number("copies");
    const algorithms::Algorithm& algorithm = algorithms::algorithm_named(std::get<std::string>(name->second));
    return symbol_values(plan_for_large_matrices(algorithm, p, variant)).at("q");
  }

  double worked_out(const Setting& setting, const std::string& text) {
    if (!open_.insert(setting.name).second)
      throw InputError("{} is {}, which depends on {} itself", setting.name, in_quotes(text), setting.name);
    Symbols symbols;
    for (const std::string& symbol : symbols_in(text, expression_symbols())) symbols[symbol] = number(symbol);
    try {
      const double value = value_of(setting, text, symbols);
      if (setting.kind != Kind::count || value == std::round(value)) return checked_number(setting, value);
      notices_.push_back(fmt::format("{} = {} is rounded to the nearest whole number", setting.name, text));
      return checked_number(setting, std::round(value));
    } catch (const InputError& error) {
      throw platforms::UnsupportedSetting("{} (from {})", error.what(), in_quotes(text));
    }
  }

  Given& given_;
  std::vector<std::string>& notices_;
  std::set<std::string_view> open_;
};

}  // namespace

Value parse_expression(const Setting& setting, std::string_view text) {
  try {
    if (!symbols_in(text, expression_symbols()).empty()) return Expression{std::string(text)};
  } catch (const InputError& error) {
    throw InputError("{} is {}, which is no number or expression: {}", setting.name, in_quotes(text), error.what());
  }
  return checked_number(setting, value_of(setting, text, {}));
}

Given with_expressions_evaluated(Given given, std::vector<std::string>& notices) {
  ExpressionEvaluator evaluator(given, notices);
  for (const auto& [name, value] : given)
    if (std::holds_alternative<Expression>(value) || std::holds_alternative<platforms::ByteRate>(value))
      evaluator.number(name);
  return given;
}

}  // namespace experiments
