#include <fmt/ranges.h>

#include <cmath>
#include <map>

#include "experiments/analysis/found_formula.hpp"
#include "experiments/formulas/sample_pattern.hpp"

namespace experiments {
namespace {

using Runs = std::vector<CountedRun>;

// How far the runs go follows from the formula's own counts, so that the answer is the same on every host.
constexpr double most_messages = 250'000, most_operations = 1e8, largest_order = 1e7;
// Starting a rank takes as long as this many messages.
constexpr double algorithm_rank = 15, program_rank = 150;
// Work that the counts do not show ends it sooner, as starting real processes does. These are seconds on the host.
constexpr double slow_climb = 4, runaway_run = 30;

SamplePattern pattern_of(const Runs& runs, const Side& side) {
  std::vector<Sample> samples(runs.size());
  std::ranges::transform(runs, samples.begin(), &CountedRun::sample);
  return {samples, side};
}

/// Each p at its least order, and the largest order at its least p.
std::vector<Sample> edges_of(const Runs& runs) {
  std::map<double, Sample> by_p;
  for (const CountedRun& run : runs)
    if (Sample& least = by_p.try_emplace(run.sample.p, run.sample).first->second; run.sample.n < least.n)
      least = run.sample;
  const auto by_order = [](const CountedRun& run) { return std::pair(run.sample.n, -run.sample.p); };
  std::vector<Sample> edges{std::ranges::max_element(runs, {}, by_order)->sample};
  for (const auto& [p, sample] : by_p)
    if (p != edges[0].p || sample.n != edges[0].n) edges.push_back(sample);
  return edges;
}

class FormulaCheck {
 public:
  FormulaCheck(const CostFormula& formula, const Runs& given, const PathCounter& counter)
      : formula_(formula), given_(given), counter_(counter), is_program_(given[0].point.workload->runs_once()) {
    for (const CountedRun& run : given) {
      affordable_operations_ = std::max(affordable_operations_, operations_at(run.sample));
      slowest_ = std::max(slowest_, *run.result.wall_seconds);
    }
  }

  FurtherRuns check() && {
    const SamplePattern pattern = pattern_of(given_, formula_.side);
    const auto by = [](double Sample::*variable) {
      return [=](const CountedRun& run) { return run.sample.*variable; };
    };
    const auto [fewest, most] = std::ranges::minmax_element(given_, {}, by(&Sample::p));
    const auto [smallest, largest] = std::ranges::minmax_element(given_, {}, by(&Sample::n));
    busy_share_ = *most->result.messages / std::max(1.0, startups_on_all_ranks(most->sample));
    // This comes first, since messages that the formula does not show would make the far runs long.
    check_at_extreme_costs(given_);
    if (pattern.p_varies())
      further_.confirm &= climb("larger p", most->sample, [&](const Sample& from, bool is_first) {
        return pattern.with_more_processors(from, is_first);
      });
    if (pattern.n_varies()) {
      further_.confirm &= climb("larger n", {largest->sample.n, fewest->sample.p, fewest->sample.side},
                                [&](const Sample& from, bool) { return pattern.with_order(from, 2 * from.n); });
      const Sample small = pattern.with_small_blocks(fewest->sample);
      if (small.n < smallest->sample.n) holds_at("smaller n", small);
    }
    // Each takes three runs, so the slowest are left out.
    Runs cheap = further_.runs;
    std::erase_if(cheap, [&](const CountedRun& run) { return !is_affordable(run.sample, 3); });
    check_at_extreme_costs(cheap);
    return std::move(further_);
  }

 private:
  /// A program moves its words and does its flops, and a dry run of an algorithm does not.
  double operations_at(const Sample& sample) const {
    const long double on_path = value_of(formula_.flops, sample) + 4 * value_of(formula_.words, sample);
    return is_program_ ? sample.p * static_cast<double>(on_path) : 0;
  }

  double startups_on_all_ranks(const Sample& sample) const {
    return sample.p * static_cast<double>(value_of(formula_.startups, sample));
  }

  double messages_at(const Sample& sample) const {
    return busy_share_ * startups_on_all_ranks(sample) + sample.p * (is_program_ ? program_rank : algorithm_rank);
  }

  bool is_affordable(const Sample& sample, int runs = 1) const {
    return runs * messages_at(sample) <= most_messages && operations_at(sample) <= affordable_operations_ &&
           sample.n <= largest_order;
  }

  double timeout() const { return std::max(runaway_run, 30 * slowest_); }

  /// Always takes one step, and then goes on while that is cheap. Says whether the formula held at the first.
  bool climb(std::string_view where, Sample from,
             const std::function<std::optional<Sample>(const Sample&, bool is_first)>& step_from) {
    double seconds = 0;
    for (bool is_first = true;; is_first = false) {
      const std::optional<Sample> next = step_from(from, is_first);
      if (!next || !(is_first || is_affordable(*next)) || !holds_at(where, *next)) return !is_first;
      seconds += *further_.runs.back().result.wall_seconds;
      if (seconds > std::max(slow_climb, slowest_)) return true;
      from = *next;
    }
  }

  bool holds_at(std::string_view where, const Sample& sample) {
    if (!further_.fault.empty()) return false;
    try {
      const CountedRun& run = further_.runs.emplace_back(counter_.count_further({{sample}}, timeout()).front());
      if (!run.result.uncounted.empty())
        further_.fault =
            fmt::format("at {}, much work is not counted: {}", run.place(), fmt::join(run.result.uncounted, "; "));
      else if (!gives_time_of(formula_, run))
        further_.fault = fmt::format("at {}, the run takes {}, and the formula gives {}", run.place(),
                                     platforms::format_seconds(*run.result.time, 6),
                                     platforms::format_seconds(time_of(formula_, run), 6));
      else
        return true;
    } catch (const std::runtime_error& error) {
      further_.notices.push_back(fmt::format("no {} was checked, since {}", where, error.what()));
    }
    return false;
  }

  // The time is that of the longest path. If the formula's path has the most start-ups of all, and the most words and
  // the most flops, it is the longest at any costs. A run in which only one of the three takes time finds that most.
  void check_at_extreme_costs(const Runs& earlier) {
    if (earlier.empty() || !further_.fault.empty()) return;
    std::vector<CountRequest> trials;
    for (const Sample& sample : edges_of(earlier))
      for (const PathCount& count : path_counts) trials.push_back({sample, &count});
    try {
      const Runs runs = counter_.count_further(trials, timeout());
      for (std::size_t at = 0; at < runs.size() && further_.fault.empty(); ++at) {
        const PathCount& count = *trials[at].only;
        if (!gives_time_of(formula_, runs[at]))
          further_.fault = fmt::format(
              "where {} dominates, the {} at {} come to {:.12g}, and the formula gives {:.12g}", count.kind.name,
              count.name, runs[at].place(), *runs[at].result.time / runs[at].point.machine.costs.*count.kind.cost,
              static_cast<double>(value_of(formula_.*count.sum, runs[at].sample)));
      }
    } catch (const std::runtime_error& error) {
      further_.fault = fmt::format("it could not be checked at other costs, since {}", error.what());
    }
  }

  const CostFormula& formula_;
  const Runs& given_;
  const PathCounter& counter_;
  bool is_program_;
  double affordable_operations_ = most_operations, slowest_ = 0;
  /// The messages that a rank sends for each on the path. Where a root sends them all, that is few.
  double busy_share_ = 1;
  FurtherRuns further_;
};

}  // namespace

double time_of(const CostFormula& formula, const CountedRun& run) {
  long double time = 0;
  for (const PathCount& count : path_counts)
    time += value_of(formula.*count.sum, run.sample) * run.point.machine.costs.*count.kind.cost;
  return static_cast<double>(time);
}

bool gives_time_of(const CostFormula& formula, const CountedRun& run) {
  return std::abs(time_of(formula, run) - *run.result.time) <= rounding_share * *run.result.time;
}

FurtherRuns check_further(const CostFormula& formula, const Runs& given, const PathCounter& counter) {
  return FormulaCheck(formula, given, counter).check();
}

std::vector<std::string> conditions_of(const Runs& runs, const Side& side) {
  return pattern_of(runs, side).conditions();
}

}  // namespace experiments
