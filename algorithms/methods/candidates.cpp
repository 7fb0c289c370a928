#include "algorithms/methods/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <set>

#include "algorithms/methods/summa.hpp"
#include "platforms/base/errors.hpp"

namespace algorithms {
namespace {

using platforms::Given;

constexpr std::array packets_worth_trying{1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0};

/// Each of the variants with each method of the collective, and then also with each number of packets where it has any.
std::vector<Given> with_each_method(const std::vector<Given>& variants, collectives::Kind kind, const Given& fixed) {
  const std::string_view setting = setting_of(kind).name;
  std::vector<Given> all;
  for (const Given& variant : variants)
    for (const collectives::Method* method : collective(kind).methods) {
      const auto given = fixed.find(setting);
      if (given != fixed.end() && platforms::value_text(given->second) != method->name) continue;
      Given chosen = variant;
      chosen.emplace(setting, std::string(method->name));
      const bool has_packets = fixed.contains(packets_setting.name) || chosen.contains(packets_setting.name);
      if (has_packets || method->cuts != collectives::Cuts::into_packets)
        all.push_back(std::move(chosen));
      else
        for (const double packets : packets_worth_trying)
          all.emplace_back(chosen).emplace(packets_setting.name, packets);
    }
  return all;
}

/// The values of the shared settings to try on any grid, the defaults first.
std::vector<Given> variants_worth_trying(const Algorithm& algorithm, const Given& fixed) {
  std::vector<Given> variants(1);
  if (algorithm.has(setting_of(collectives::Kind::broadcast).name))
    variants = with_each_method(variants, collectives::Kind::broadcast, fixed);
  if (algorithm.has(overlap_setting.name) && !fixed.contains(overlap_setting.name))
    for (Given variant : std::vector(variants)) {
      variant.emplace(overlap_setting.name, true);
      variants.push_back(std::move(variant));
    }
  return variants;
}

/// The settings as they are, and with each method of the collectives that their plan has a use for.
std::vector<Given> with_other_collectives(const Given& settings, const Plan& plan, const Given& fixed) {
  std::set<collectives::Kind> kinds;
  // Between two, no all-gather or reduce-scatter beats one exchange.
  for (const AxisCollective& used : plan.axis_collectives())
    if (used.members > 2 || used.kind == collectives::Kind::reduce) kinds.insert(used.kind);
  std::vector<Given> all{settings};
  for (const collectives::Kind kind : kinds)
    std::ranges::move(with_each_method(all, kind, fixed), std::back_inserter(all));
  return all;
}

std::optional<Candidate> candidate_for(Given settings, const Algorithm& algorithm, const Sizes& sizes, int processors,
                                       const Given& fixed) {
  Variant variant = variant_of(settings);
  if (!variant.uses_packets()) variant.packets = 1;
  std::erase_if(settings, [&](const auto& entry) { return fixed.contains(entry.first); });
  try {
    Plan plan = make_plan(algorithm, sizes, processors, std::move(variant));
    Formula exact = std::move(algorithm.formulas(plan).front());
    return Candidate{std::move(settings), std::move(plan), std::move(exact)};
  } catch (const platforms::UnsupportedSetting&) {
    return std::nullopt;
  }
}

/// Equal for plans on one grid that send the same messages, such as two kinds of broadcast among one.
std::string schedule_of(const Candidate& candidate) {
  std::string text = candidate.exact.text;
  if (text.find(packets_setting.name) != std::string::npos) text += std::to_string(candidate.plan.variant.packets);
  for (const AxisCollective& used : candidate.plan.axis_collectives()) text += used.method->name;
  return text;
}

/// No message of the plan has fewer.
double least_message_words(const Plan& plan) {
  const Algorithm& algorithm = *plan.algorithm;
  double words = smallest_of_all_blocks(plan);
  if (algorithm.smallest_broadcast) words = std::min(words, algorithm.smallest_broadcast(plan));
  if (algorithm.has(panel_setting.name) && !Panels(plan).are_even())  // one may be cut down to a single column
    words = std::min({words, plan.rows_of('A').smallest(), plan.cols_of('B').smallest()});
  int pieces = plan.variant.parts_of_a_broadcast(std::ranges::max(plan.grid));
  for (const auto& [kind, members, method] : plan.axis_collectives())
    pieces = std::max(pieces, method->pieces({.size = members, .packets = plan.variant.packets}));
  return std::floor(words / pieces);
}

}  // namespace

void for_each_candidate(const Algorithm& algorithm, const Sizes& sizes, int processors, const Given& fixed,
                        const std::function<void(const Candidate&)>& visit) {
  Given own = fixed;
  std::erase_if(own, [&](const auto& entry) {
    const bool of_all = std::ranges::count(settings_of_every_algorithm(), entry.first, &platforms::Setting::name) > 0;
    return !algorithm.has(entry.first) && !of_all && entry.first != "ports";
  });
  const std::vector<Given> variants = variants_worth_trying(algorithm, own);

  for (const Given& arrangement :
       algorithm.arrangements ? algorithm.arrangements(sizes, processors, own) : std::vector(1, own)) {
    std::set<std::string> schedules;
    const auto visit_if_new = [&](const Given& settings) -> std::optional<Candidate> {
      std::optional<Candidate> candidate = candidate_for(settings, algorithm, sizes, processors, own);
      if (!candidate || !schedules.insert(schedule_of(*candidate)).second) return std::nullopt;
      visit(*candidate);
      return candidate;
    };
    for (Given settings : variants) {
      settings.insert(arrangement.begin(), arrangement.end());
      if (const auto plain = visit_if_new(settings)) {
        const std::vector<Given> others = with_other_collectives(settings, plain->plan, own);
        std::for_each(others.begin() + 1, others.end(), visit_if_new);
      }
    }
  }
}

// Processor 0 has the largest blocks, and in the end the whole of each block that it has a part of.
double least_memory_words(const Plan& plan) {
  const double columns_of_a = plan.cols_of('A')[share_of(plan, 0).a->col].size;
  const double inputs = plan.rows_of('A').largest() * columns_of_a + plan.largest_block('B');
  return inputs + plan.largest_block('C');
}

// Of the processors that share the largest block of C, one has at least the mean share of the inner dimension.
double least_flops(const Plan& plan) {
  const double layers = plan.layer_axis() ? plan.grid[*plan.layer_axis()] : 1;
  return 2 * plan.largest_block('C') * static_cast<double>(plan.sizes.inner) / layers;
}

// While sender and receiver wait for each other, a run gets no faster by any message or product taking longer. So it
// takes no less than one with the smallest blocks throughout. An eager message may cost its receiver nothing, and the
// formulas know nothing of that.
std::string least_time(const Candidate& candidate, const platforms::Costs& costs) {
  if (costs.eager_bytes > 0 && costs.is_eager(least_message_words(candidate.plan))) return "0";
  if (candidate.plan.has_even_blocks()) return candidate.exact.at_least;
  Plan shrunk = candidate.plan;
  shrunk.variant.partitioning = Partitioning::smallest;
  return shrunk.algorithm->formulas(shrunk).front().at_least;
}

}  // namespace algorithms
