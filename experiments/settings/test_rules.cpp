#include "experiments/settings/test_rules.hpp"

#include <algorithm>
#include <set>

#include "experiments/settings/symbols.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::in_quotes;
using platforms::InputError;

bool is_baseline_symbol(std::string_view symbol) {
  return symbol == "reference" || std::ranges::count(setting_named("algorithm").choices, symbol) > 0;
}

std::optional<double> as_duration(std::string_view key, std::string_view text) {
  return key == "max_time" ? platforms::to_seconds(text, platforms::Per::event) : std::nullopt;
}

std::vector<std::string> symbols_of_rule(std::string_view key, const std::string& text) {
  if (text.empty() || as_duration(key, text)) return {};
  std::vector<std::string_view> known = formula_symbols();
  known.emplace_back("reference");
  std::ranges::copy(setting_named("algorithm").choices, std::back_inserter(known));
  try {
    return symbols_in(text, known);
  } catch (const InputError& error) {
    throw InputError("{}: {}", key, error.what());
  }
}

}  // namespace

std::string TestRules::text(std::string_view key) const {
  const auto found = texts.find(key);
  return found == texts.end() ? "" : found->second;
}

double TestRules::points() const { return platforms::to_number(text("points")).value_or(1); }
double TestRules::speed_points() const { return platforms::to_number(text("speed_points")).value_or(0); }

bool TestRules::has_bounds() const {
  return std::ranges::any_of(bound_keys, [&](std::string_view key) { return texts.contains(key); });
}

std::vector<std::string> TestRules::baseline_symbols() const {
  std::set<std::string> names;
  for (const TestKey& key : test_keys)
    if (key.kind == TestKey::Kind::formula)
      std::ranges::copy_if(symbols_of_rule(key.name, text(key.name)), std::inserter(names, names.end()),
                           is_baseline_symbol);
  return {names.begin(), names.end()};
}

std::optional<double> TestRules::value(std::string_view key, const Symbols& symbols) const {
  const std::string formula = text(key);
  if (formula.empty()) return std::nullopt;
  return as_duration(key, formula) ? as_duration(key, formula) : evaluate(formula, symbols);
}

void TestRules::check(bool has_reference) const {
  constexpr double most_points = 1e6;
  for (const TestKey& key : test_keys) {
    const double number = platforms::to_number(text(key.name)).value_or(-1);
    if (key.kind == TestKey::Kind::points && texts.contains(key.name) && (number < 0 || number > most_points))
      throw InputError("{} is {}; give a number from 0 to 1,000,000", key.name, in_quotes(text(key.name)));
  }
  if (platforms::find_name(text("name"), std::array<std::string_view, 3>{"student", "points", "note"}))
    throw InputError("the marks have a column of this name already; choose another");
  if (std::ranges::count(baseline_symbols(), "reference") > 0 && !has_reference)
    throw InputError("a formula uses the reference, and there is none; give one");
  if (speed_points() > 0 && !has_bounds() && !has_reference)
    throw InputError("speed_points needs a reference, or a bound such as max_time");
  if (texts.contains("min_flops") && !judges_speed()) throw InputError("min_flops needs speed_points or a bound");
  const auto is_time = [](const std::string& name) {
    return name.starts_with("t_") || name == "W" || name == "c" || is_baseline_symbol(name);
  };
  if (const std::string time = text("max_time"); !time.empty() && !as_duration("max_time", time) &&
                                                 std::ranges::none_of(symbols_of_rule("max_time", time), is_time))
    throw InputError("max_time is {}, which is no time; multiply flops by t_flop, and words by t_w", in_quotes(time));
}

}  // namespace experiments
