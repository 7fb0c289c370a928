#include "experiments/formulas/terms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

namespace experiments {
namespace {

/// `base` to the power `above`/`below`, which is positive.
std::string power_text(std::string_view base, int above, int below) {
  const int common = std::gcd(above, below);
  above /= common;
  below /= common;
  if (below == 1) return above == 1 ? std::string(base) : fmt::format("{}^{}", base, above);
  if (above == 1 && below <= 3) return fmt::format("{}({})", below == 2 ? "sqrt" : "cbrt", base);
  return fmt::format("{}^({}/{})", base, above, below);
}

std::string logarithm_text(Logarithm logarithm, const Side& side) {
  switch (logarithm) {
    case Logarithm::of_p: return "log2(p)";
    case Logarithm::of_p_rounded_up: return "ceil(log2(p))";
    case Logarithm::of_side_rounded_up: return fmt::format("ceil(log2({}))", side.text);
    case Logarithm::of_p_rounded_down: return "floor(log2(p))";
    case Logarithm::of_side_rounded_down: return fmt::format("floor(log2({}))", side.text);
    case Logarithm::of_p_squared: return "log2(p)^2";
    case Logarithm::none: break;
  }
  return "";
}

int logarithms_in(const MachineFactor& factor) {
  return factor.logarithm == Logarithm::none ? 0 : factor.logarithm == Logarithm::of_p_squared ? 2 : 1;
}

auto growth_of(const Term& term) {
  return std::tuple(term.size.halves, term.size.has_log, term.machine.power, logarithms_in(term.machine));
}

std::string logarithm_text(const SizeFactor& size) { return size.rounds_up ? "ceil(log2(n))" : "log2(n)"; }

/// The term without its sign.
std::string term_text(const Term& term, const Side& side) {
  std::vector<std::string> above, below;
  if (std::abs(term.numerator) != 1) above.push_back(fmt::format("{}", std::abs(term.numerator)));
  if (term.denominator != 1) below.push_back(fmt::format("{}", term.denominator));
  if (term.size.halves > 0) above.push_back(power_text("n", term.size.halves, 2));
  if (term.size.has_log) above.push_back(logarithm_text(term.size));
  if (const int power = term.machine.power; power != 0)
    (power > 0 ? above : below)
        .push_back(side.text == "q" ? power_text("q", std::abs(power), 1)
                                    : power_text("p", std::abs(power), side.root));
  if (term.machine.logarithm != Logarithm::none) above.push_back(logarithm_text(term.machine.logarithm, side));
  std::string text = above.empty() ? "1" : fmt::format("{}", fmt::join(above, "*"));
  if (below.size() == 1) return text + "/" + below[0];
  return below.empty() ? text : fmt::format("{}/({})", text, fmt::join(below, "*"));
}

/// Empty for an empty sum.
std::string times(const Sum& sum, const Side& side, const std::string& cost) {
  if (sum.empty()) return "";
  const std::string text = sum_text(sum, side);
  if (text == "1" || text == "-1") return text.substr(0, text.size() - 1) + cost;
  return sum.size() == 1 ? text + "*" + cost : fmt::format("({})*{}", text, cost);
}

/// The words of each message, where they are one term.
std::optional<Term> words_of_a_message(Sum startups, Sum words) {
  if (startups.empty() || startups.size() != words.size()) return std::nullopt;
  for (Sum* sum : {&startups, &words}) std::ranges::sort(*sum, {}, &Term::machine);
  std::optional<Term> ratio;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const Term &all = words[at], &messages = startups[at];
    const double above = all.numerator * messages.denominator, below = all.denominator * messages.numerator;
    if (all.machine.logarithm != messages.machine.logarithm || messages.size != SizeFactor{} || above * below < 0 ||
        above != std::round(above) || below != std::round(below))
      return std::nullopt;
    const auto common = static_cast<double>(std::gcd(std::llround(above), std::llround(below)));
    const Term own{
        std::abs(above) / common, std::abs(below) / common, all.size, {all.machine.power - messages.machine.power}};
    if (ratio && std::tie(ratio->numerator, ratio->denominator, ratio->size, ratio->machine) !=
                     std::tie(own.numerator, own.denominator, own.size, own.machine))
      return std::nullopt;
    ratio = own;
  }
  return ratio;
}

/// Where every term has the same logarithm of n, takes it out of them and gives its text.
std::string take_common_logarithm(CostFormula& formula) {
  const std::array sums{&formula.startups, &formula.words, &formula.flops};
  std::set<std::string> logarithms;
  for (const Sum* sum : sums)
    for (const Term& term : *sum) logarithms.insert(term.size.has_log ? logarithm_text(term.size) : "");
  if (logarithms.size() != 1) return "";
  for (Sum* sum : sums)
    for (Term& term : *sum) term.size = {term.size.halves};
  return *logarithms.begin();
}

}  // namespace

long double SizeFactor::at(const Sample& sample) const {
  const long double n = sample.n;
  const long double logarithm = rounds_up ? std::bit_width(static_cast<std::uint64_t>(n) - 1)
                                : has_log ? std::log2(n)
                                          : 1;
  return std::pow(n, halves / 2) * (halves % 2 == 1 ? std::sqrt(n) : 1) * logarithm;
}

long double MachineFactor::at(const Sample& sample) const {
  const auto p = static_cast<std::uint64_t>(sample.p), side = static_cast<std::uint64_t>(sample.side);
  const long double scale = std::pow(static_cast<long double>(side), power),
                    log_p = std::log2(static_cast<long double>(p));
  switch (logarithm) {
    case Logarithm::of_p: return scale * log_p;
    case Logarithm::of_p_rounded_up: return scale * std::bit_width(p - 1);
    case Logarithm::of_side_rounded_up: return scale * std::bit_width(side - 1);
    case Logarithm::of_p_rounded_down: return scale * std::bit_width(p / 2);
    case Logarithm::of_side_rounded_down: return scale * std::bit_width(side / 2);
    case Logarithm::of_p_squared: return scale * log_p * log_p;
    case Logarithm::none: break;
  }
  return scale;
}

long double value_of(const Sum& sum, const Sample& sample) {
  long double value = 0;
  for (const Term& term : sum) value += term.at(sample);
  return value;
}

std::string sum_text(Sum sum, const Side& side) {
  std::ranges::stable_sort(sum, std::greater(), growth_of);
  std::string text;
  for (const Term& term : sum)
    text +=
        (text.empty() ? (term.numerator < 0 ? "-" : "") : (term.numerator < 0 ? " - " : " + ")) + term_text(term, side);
  return text.empty() ? "0" : text;
}

std::string CostFormula::text() const {
  CostFormula round = *this;
  const std::string rounds = take_common_logarithm(round);
  std::vector<std::string> parts{times(round.flops, side, "t_flop")};
  if (const auto each = words_of_a_message(round.startups, round.words)) {
    const std::string size = term_text(*each, side), message = size == "1" ? "t_s + t_w" : "t_s + t_w*" + size;
    parts.push_back(sum_text(round.startups, side) == "1" ? message : times(round.startups, side, "(" + message + ")"));
  } else {
    parts.insert(parts.end(), {times(round.startups, side, "t_s"), times(round.words, side, "t_w")});
  }
  std::string text;
  for (const std::string& part : parts)
    if (!part.empty()) text += text.empty() ? part : part[0] == '-' ? " - " + part.substr(1) : " + " + part;
  return text.empty() ? "0" : rounds.empty() ? text : fmt::format("{}*({})", rounds, text);
}

// The work W = n^w·log^k n must keep up with p times each other term n^a·log^j n·p^b·log^l p. Since log n then grows
// like log p, W ~ (p^(b+1)·log^(l+j-k) p)^(w/(w-a))·log^k p.
std::optional<std::string> CostFormula::isoefficiency() const {
  if (flops.empty()) return std::nullopt;
  const Term work = std::ranges::max(flops, {}, growth_of);
  if (work.size.halves == 0 || work.machine < MachineFactor{-side.root}) return std::nullopt;
  if (work.machine != MachineFactor{-side.root}) return "";
  struct Growth {
    int of_p, of_log, below;
  };
  const auto rank_of = [](const Growth& growth) {
    return std::pair(1.0 * growth.of_p / growth.below, 1.0 * growth.of_log / growth.below);
  };
  Growth fastest{1, 0, 1};
  bool is_power = true;
  for (const Sum* sum : {&startups, &words, &flops})
    for (const Term& term : *sum) {
      const int of_side = term.machine.power + side.root, logarithms = logarithms_in(term.machine);
      const int w = work.size.halves, lead = w - term.size.halves, k = work.size.has_log, j = term.size.has_log;
      if (term.numerator < 0) continue;
      if (lead < 0 || (lead == 0 && j > k)) return "";
      if (of_side < 0 || (of_side == 0 && logarithms == 0)) continue;
      if (lead == 0 && j == k) return "";
      is_power = is_power && lead > 0;
      const Growth growth{of_side * w, ((logarithms + j - k) * w + k * lead) * side.root, lead * side.root};
      if (lead > 0) fastest = std::ranges::max(fastest, growth, {}, rank_of);
    }
  if (!is_power) return std::nullopt;
  std::string text = power_text("p", fastest.of_p, fastest.below);
  if (fastest.of_log == 0) return text;
  return text + (fastest.of_log > 0 ? "*" : "/") + power_text("log2(p)", std::abs(fastest.of_log), fastest.below);
}

}  // namespace experiments
