#include "experiments/formulas/term_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "experiments/formulas/least_squares.hpp"

namespace experiments {
namespace {

constexpr std::size_t most_terms_in_a_factor = 4;
constexpr int largest_denominator = 24;

/// Counts have no noise, so columns that are nearly dependent still tell something.
LeastSquares solve(const std::vector<Vector>& columns, const Vector& target) {
  return least_squares(columns, target, 1e-12L);
}

template <class Factor>
std::vector<Vector> columns_of(const std::vector<Factor>& factors, const std::vector<Sample>& samples) {
  std::vector<Vector> columns(factors.size());
  for (std::size_t at = 0; at < factors.size(); ++at)
    for (const Sample& sample : samples) columns[at].push_back(factors[at].at(sample));
  return columns;
}

using Choice = std::vector<std::size_t>;

template <class Item>
std::vector<Item> picked(const std::vector<Item>& items, const Choice& choice) {
  std::vector<Item> chosen(choice.size());
  std::ranges::transform(choice, chosen.begin(), [&](std::size_t at) { return items[at]; });
  return chosen;
}

/// Offers the subsets of up to `most` factors, the shortest and then the plainest first, until one is taken.
template <class Factor>
bool first_subset(const std::vector<Factor>& factors, std::size_t most,
                  const std::function<bool(const Choice&)>& takes) {
  std::vector<std::pair<int, Choice>> subsets{{}};
  for (std::size_t size = 0;; ++size) {
    if (std::ranges::any_of(subsets, [&](const auto& subset) { return takes(subset.second); })) return true;
    if (size == std::min(most, most_terms_in_a_factor)) return false;
    std::vector<std::pair<int, Choice>> longer;
    for (const auto& [complexity, choice] : subsets)
      for (std::size_t next = choice.empty() ? 0 : choice.back() + 1; next < factors.size(); ++next)
        longer.emplace_back(complexity + factors[next].complexity(), choice).second.push_back(next);
    std::ranges::sort(longer);
    subsets = std::move(longer);
  }
}

bool varies(const std::vector<Sample>& samples, double Sample::*variable) {
  return std::ranges::any_of(samples, [&](const Sample& sample) { return sample.*variable != samples[0].*variable; });
}

std::vector<SizeFactor> size_factors(const std::vector<Sample>& samples) {
  if (!varies(samples, &Sample::n)) return {{}};
  std::vector<SizeFactor> factors{{0}, {2}, {4}, {6}, {8}, {1}, {3}};
  for (const bool rounds_up : {false, true})
    for (const int halves : {0, 2, 4, 6}) factors.push_back({halves, true, rounds_up});
  return factors;
}

// Counts are whole numbers, so a factor with log2(9) in it is no part of one. Of factors that are alike on these
// samples only the plainest stays.
std::vector<MachineFactor> machine_factors(const std::vector<Sample>& samples, const Side& side, bool rational) {
  if (!varies(samples, &Sample::p)) return {{}};
  const bool log_is_whole =
      std::ranges::all_of(samples, [](const Sample& one) { return std::exp2(std::round(std::log2(one.p))) == one.p; });
  std::vector<MachineFactor> factors;
  for (int kind = 0; kind <= static_cast<int>(Logarithm::of_p_squared); ++kind) {
    const auto logarithm = static_cast<Logarithm>(kind);
    if (rational && !log_is_whole && (logarithm == Logarithm::of_p || logarithm == Logarithm::of_p_squared)) continue;
    const auto is_alike = [&](const MachineFactor& other) {
      return other.power == 0 &&
             !solve(columns_of<MachineFactor>({other, {0, logarithm}}, samples), Vector(samples.size())).weights;
    };
    if (std::ranges::any_of(factors, is_alike)) continue;
    const int reach = kind == 0 ? 2 * side.root : side.root;
    for (int power = -reach; power <= reach; ++power) factors.push_back({power, logarithm});
  }
  return factors;
}

std::optional<Term> as_fraction(long double coefficient) {
  for (int denominator = 1; denominator <= largest_denominator; ++denominator) {
    const long double numerator = std::round(coefficient * denominator);
    if (numerator != 0 && std::abs(coefficient * denominator - numerator) < 1e-6L)
      return Term{static_cast<double>(numerator), 1.0 * denominator};
  }
  return std::nullopt;
}

/// `targets` are the coefficients of `size`, one for each p.
std::optional<Sum> terms_in_p(SizeFactor size, const std::vector<Sample>& machines, const Vector& targets,
                              const Side& side) {
  const std::vector<MachineFactor> factors = machine_factors(machines, side, true);
  const std::vector<Vector> columns = columns_of(factors, machines);
  Sum sum;
  const bool found = first_subset(factors, machines.size(), [&](const Choice& choice) {
    const auto [weights, squared_error] = solve(picked(columns, choice), targets);
    if (!weights || squared_error > 1e-16L * squared_length(targets)) return false;
    sum.clear();
    for (std::size_t at = 0; at < choice.size(); ++at)
      if (const auto term = as_fraction((*weights)[at]))
        sum.push_back({term->numerator, term->denominator, size, factors[choice[at]]});
    return sum.size() == choice.size();
  });
  return found ? std::optional(sum) : std::nullopt;
}

bool gives_all(const Sum& sum, const Counts& counts) {
  return std::ranges::equal(counts.samples, counts.values, [&](const Sample& sample, double value) {
    return is_same_count(value_of(sum, sample), value);
  });
}

/// For each of `sizes`, its coefficient at each p. Nothing where they do not give the counts.
std::optional<std::vector<Vector>> coefficients_by_p(const std::vector<SizeFactor>& sizes,
                                                     const std::map<double, Counts>& by_p) {
  std::vector<Vector> coefficients(sizes.size());
  for (const auto& [p, counts] : by_p) {
    const Vector values(counts.values.begin(), counts.values.end());
    const auto [weights, squared_error] = solve(columns_of(sizes, counts.samples), values);
    if (!weights || squared_error > 1e-28L * squared_length(values)) return std::nullopt;
    for (std::size_t at = 0; at < sizes.size(); ++at) coefficients[at].push_back((*weights)[at]);
  }
  return coefficients;
}

}  // namespace

bool is_same_count(long double left, long double right) {
  return std::abs(left - right) <= 1e-9L + 1e-14L * std::abs(right);
}

std::optional<Sum> exact_sum(const Counts& counts, const Side& side) {
  std::map<double, Counts> by_p;
  for (std::size_t at = 0; at < counts.samples.size(); ++at) {
    by_p[counts.samples[at].p].samples.push_back(counts.samples[at]);
    by_p[counts.samples[at].p].values.push_back(counts.values[at]);
  }
  std::size_t fewest = counts.samples.size();
  std::vector<Sample> machines;
  for (const auto& [p, own] : by_p) {
    fewest = std::min(fewest, own.samples.size());
    machines.push_back(own.samples[0]);
  }

  const std::vector<SizeFactor> factors = size_factors(counts.samples);
  std::vector<SizeFactor> sizes;
  std::optional<std::vector<Vector>> coefficients;
  // As many factors as there are orders would fit anything.
  first_subset(factors, std::max<std::size_t>(fewest, 2) - 1, [&](const Choice& choice) {
    sizes = picked(factors, choice);
    return (coefficients = coefficients_by_p(sizes, by_p)).has_value();
  });
  if (!coefficients) return std::nullopt;

  Sum sum;
  for (std::size_t at = 0; at < sizes.size(); ++at) {
    const auto terms = terms_in_p(sizes[at], machines, (*coefficients)[at], side);
    if (!terms) return std::nullopt;
    sum.insert(sum.end(), terms->begin(), terms->end());
  }
  return gives_all(sum, counts) ? std::optional(sum) : std::nullopt;
}

Sum nearest_sum(const Counts& counts, const Side& side) {
  Sum terms;
  for (const SizeFactor& size : size_factors(counts.samples))
    for (const MachineFactor& machine : machine_factors(counts.samples, side, false))
      if (size.complexity() <= 1 && machine.logarithm <= Logarithm::of_p) terms.push_back({1, 1, size, machine});
  std::vector<Vector> columns = columns_of(terms, counts.samples);
  Vector target(counts.values.size());
  for (std::size_t row = 0; row < target.size(); ++row) {
    const double scale = std::max(1.0, std::abs(counts.values[row]));
    target[row] = counts.values[row] / scale;
    for (Vector& column : columns) column[row] /= scale;
  }

  // Coefficients of three digits are themselves off by this much, so a term that mends less is noise.
  const long double rounding = 1e-6L * squared_length(target);
  Sum best;
  long double least = squared_length(target);
  for (std::size_t first = 0; first < terms.size(); ++first)
    for (std::size_t second = first; second < terms.size(); ++second) {
      const Choice choice = first == second ? Choice{first} : Choice{first, second};
      const auto [weights, squared_error] = solve(picked(columns, choice), target);
      // A second term must halve the error.
      const long double score = weights ? (squared_error + rounding) * (first == second ? 1 : 4) : least;
      if (score >= least) continue;
      least = score;
      best = picked(terms, choice);
      for (std::size_t at = 0; at < best.size(); ++at)
        best[at].numerator = std::stod(fmt::format("{:.3g}", static_cast<double>((*weights)[at])));
    }
  return best;
}

}  // namespace experiments
