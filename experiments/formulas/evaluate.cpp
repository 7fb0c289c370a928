#include "experiments/formulas/evaluate.hpp"

#include <muParser.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::in_quotes;
using platforms::InputError;

constexpr std::array<std::string_view, 8> function_names{"log2", "ln", "ceil", "floor", "sqrt", "cbrt", "min", "max"};

// Unlike std::min and std::max, these keep a NaN.
template <int sign>
double extreme_of(const double* values, int count) {
  double best = values[0];
  for (int at = 1; at < count; ++at)
    if (std::isnan(values[at]) || sign * values[at] > sign * best) best = values[at];
  return best;
}

mu::Parser& formula_parser() {
  static mu::Parser parser = [] {
    mu::Parser fresh;
    fresh.ClearFun();
    fresh.ClearConst();
    fresh.DefineFun(
        "log2", +[](double x) { return std::log2(x); });
    fresh.DefineFun(
        "ln", +[](double x) { return std::log(x); });
    fresh.DefineFun(
        "ceil", +[](double x) { return std::ceil(whole_if_near(x)); });
    fresh.DefineFun(
        "floor", +[](double x) { return std::floor(whole_if_near(x)); });
    fresh.DefineFun(
        "sqrt", +[](double x) { return std::sqrt(x); });
    fresh.DefineFun(
        "cbrt", +[](double x) { return std::cbrt(x); });
    fresh.DefineFun("min", extreme_of<-1>);
    fresh.DefineFun("max", extreme_of<1>);
    return fresh;
  }();
  return parser;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): muparser wants variables that it may write to
double run_parser(std::string_view text, Symbols symbols) {
  mu::Parser& parser = formula_parser();
  parser.EnableOptimizer(false);
  parser.ClearVar();
  for (auto& [name, value] : symbols) parser.DefineVar(name, &value);
  parser.SetExpr(std::string(text));
  return parser.Eval();
}

bool is_name_part(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

// muparser also has assignments, comparisons and lists, which would turn a slip into a plausible number.
void check_characters(std::string_view text) {
  namespace limits = platforms::limits;
  if (text.size() > limits::formula_length)
    throw InputError("it is longer than the limit of {} characters", limits::formula_length);
  if (text.find("**") != std::string_view::npos) throw InputError("write powers with ^, not **");
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    depth += (c == '(') - (c == ')');
    if (depth > limits::nesting) throw InputError("brackets nest past the limit of {}", limits::nesting);
    if (c == ',' && depth == 0) throw InputError("a comma only separates the arguments of min and max");
    if (!is_name_part(c) && std::string_view("+-*/^()., \t").find(c) == std::string_view::npos)
      throw InputError("unexpected {}; use + - * / ^ and round brackets", in_quotes(text.substr(at)));
  }
}

void check_name(std::string_view name, bool is_called, platforms::Names known) {
  if (name == "log") throw InputError("log is ambiguous; write log2 or ln");
  const platforms::Names names = is_called ? function_names : known;
  if (std::ranges::find(names, name) != names.end()) return;
  if (std::ranges::find(known, name) != known.end()) throw InputError("write * between {} and the bracket", name);
  if (std::ranges::find(function_names, name) != function_names.end())
    throw InputError("write the bracket straight after {0}, like {0}(p)", name);
  throw InputError("unknown {} {}; {}", is_called ? "function" : "symbol", in_quotes(name),
                   platforms::name_hint(name, names));
}

}  // namespace

double whole_if_near(double value) {
  return std::abs(value - std::round(value)) <= whole_tolerance * std::abs(value) ? std::round(value) : value;
}

std::vector<std::string> symbols_in(std::string_view text, platforms::Names known) {
  check_characters(text);
  Symbols used;
  for (std::size_t at = 0, end = 0; at < text.size(); at = std::max(end, at + 1)) {
    for (end = at; end < text.size() && (is_name_part(text[end]) || text[end] == '.');) ++end;
    if (end == at || std::isdigit(text[at]) || text[at] == '.') continue;
    const std::string_view name = text.substr(at, end - at);
    const bool is_called = text.substr(end).starts_with('(');
    check_name(name, is_called, known);
    if (!is_called) used.emplace(name, 1);
  }
  try {
    run_parser(text, used);
  } catch (const mu::ParserError& error) {
    const auto code = error.GetCode();
    const bool lacks_operator =
        code == mu::ecUNEXPECTED_VAR || code == mu::ecUNEXPECTED_FUN || code == mu::ecUNASSIGNABLE_TOKEN;
    throw InputError("{}{}", platforms::lower(platforms::trim(error.GetMsg())),
                     lacks_operator ? "; write every product with *" : "");
  }
  std::vector<std::string> names;
  for (const auto& [name, value] : used) names.push_back(name);
  return names;
}

struct FormulaCache::Parsed {
  mu::Parser parser = formula_parser();
  Symbols used;
};

double FormulaCache::value_of(const std::string& text, const Symbols& symbols) {
  std::shared_ptr<Parsed>& parsed = parsed_[text];
  if (!parsed) {
    parsed = std::make_shared<Parsed>();
    parsed->parser.ClearVar();
    parsed->parser.SetExpr(text);
    // The first evaluation parses, and so finds the symbols. Asking for them would parse a second time.
    parsed->parser.SetVarFactory([](const char* name, void* used) { return &(*static_cast<Symbols*>(used))[name]; },
                                 &parsed->used);
    parsed->parser.Eval();
  }
  for (auto& [name, value] : parsed->used) value = symbols.at(name);
  return parsed->parser.Eval();
}

std::optional<double> evaluate(std::string_view text, const Symbols& symbols) {
  try {
    const double value = run_parser(text, symbols);
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
  } catch (const mu::ParserError&) {
    return std::nullopt;
  }
}

}  // namespace experiments
