#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "experiments/running/results.hpp"

namespace experiments {

/// A cost of the machine, and the count on the critical path that it multiplies.
struct CostKind {
  const char* name;
  double platforms::Costs::*cost;
  double simulator::PathTerms::*counted;
  /// What is counted, in the singular, and the cost's label on an axis.
  const char *in_words, *label;
  /// Formulas know nothing of nodes, and the path counts messages within and between them together.
  bool within_node = false;
};

inline constexpr auto all_costs = [] {
  using platforms::Costs, simulator::PathTerms;
  return std::to_array<CostKind>({{"t_s", &Costs::t_s, &PathTerms::startups, "start-up", "Start-up time"},
                                  {"t_w", &Costs::t_w, &PathTerms::words, "word", "Time per word"},
                                  {"t_h", &Costs::t_h, &PathTerms::hops, "hop", "Time per hop"},
                                  {"t_flop", &Costs::t_flop, &PathTerms::flops, "flop", "Time per flop"},
                                  {"node_t_s", &Costs::node_t_s, &PathTerms::startups, "start-up", "", true},
                                  {"node_t_w", &Costs::node_t_w, &PathTerms::words, "word", "", true}});
}();
/// The four that formulas use.
inline constexpr auto cost_kinds = std::span(all_costs).first<4>();

/// Times that differ by less than this share differ by rounding alone.
constexpr double rounding_share = 1e-11;

/// A time, and how it grows with each of `all_costs`.
struct Coefficients {
  double time = 0;
  std::array<double, all_costs.size()> of{};
  /// Otherwise they are derivatives, which hold only near these costs.
  bool linear = true;
};

/// A formula's coefficients at the costs in `symbols`. A formula without a value there is an InputError.
Coefficients coefficients_of(const algorithms::Formula& formula, const Symbols& symbols);
double time_by(const algorithms::Formula& formula, const Symbols& symbols);

/// The point's formula of that name. A formula's text is first added to the point's own.
algorithms::Formula choose_formula(Point& point, std::string_view name_or_text);

}  // namespace experiments
