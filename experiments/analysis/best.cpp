#include "experiments/analysis/best.hpp"

#include <map>
#include <numeric>
#include <set>

#include "algorithms/grid/cost_terms.hpp"
#include "algorithms/grid/footprint.hpp"
#include "algorithms/methods/all.hpp"
#include "algorithms/methods/candidates.hpp"
#include "experiments/analysis/coefficients.hpp"
#include "experiments/analysis/rival_formula.hpp"
#include "experiments/running/machines.hpp"
#include "experiments/running/run.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"

// Branch and bound. A candidate's formula, for its smallest blocks and at the machine's least costs, gives a time that
// it cannot beat, so one whose bound is above the last place of the ranking is pruned. The others are simulated, the
// most promising for their cost first, within a budget. Shared links are slow to simulate and only add time, so a large
// run is first simulated without them, for a tighter bound.
namespace experiments {
namespace {

/// A candidate that has not been simulated.
struct Entry {
  const Given* fixed;
  Given chosen;
  std::size_t order;
  /// On equal blocks and at the stated costs: its time in lockstep, and with all that running ahead may save. These
  /// only decide the order.
  double estimate, hope;
  /// The least that it can take.
  double bound;
  /// The work of its next simulation, in products and messages.
  double work;
  /// Set if that simulation is on the ideal network: the work of simulating on the real one afterwards.
  std::optional<double> later_work;

  double real_work() const { return later_work.value_or(work); }
  void go_on_to_real_network() { work = std::exchange(later_work, std::nullopt).value_or(work); }
};

double work_of_simulating(const algorithms::Plan& plan, bool contended) {
  constexpr double a_process = 20'000, an_actor = 60, sharing_links = 4;
  return a_process + an_actor * plan.processors() + (contended ? sharing_links : 1) * products_and_messages(plan);
}

// Enough for a thousand small runs, or for twenty of Cannon's on a large machine.
double budget_for(int p) { return std::max(20e6, 320 * std::pow(p, 1.5)); }

// An algorithm may be another at the end of its range, as dns-cannon is DNS. The report's map has the same rule.
bool are_twins(const Result& one, const Result& other) {
  return std::abs(*one.time - *other.time) <= rounding_share * *one.time && one.messages == other.messages &&
         one.words == other.words;
}

bool are_alike(const Result& one, const Result& other) {
  return are_twins(one, other) && one.memory_words == other.memory_words;
}

// The first alternative that resolves. What it was given for other algorithms does not matter.
Point problem_of(const BestQuestion& question) {
  std::exception_ptr refusal;
  for (const Given& given : question.alternatives) {
    try {
      return resolve(given, {}, Unused::drop);
    } catch (const platforms::UnsupportedSetting&) {
      if (!refusal) refusal = std::current_exception();
    }
  }
  std::rethrow_exception(refusal);
}

class Search {
 public:
  Search(const BestQuestion& question, const std::function<void(double)>& progress)
      : question_(question), progress_(progress), best_{.problem = problem_of(question)} {
    budget_ = question.effort * budget_for(best_.problem.p);
    for (const Given& fixed : question.alternatives) list_candidates(fixed);
    for (const UserFormula& rival : question.rivals)
      best_.rivals.push_back({rival.name, rival.text, evaluate(rival.text, rival_symbols(best_.problem))});
  }

  Best run() {
    simulate(take_seeds());
    while (true) {
      prune();
      const std::vector<Entry> batch = take_batch();
      if (batch.empty()) break;
      simulate(batch);
    }
    best_.counts.over_budget = open_.size();
    if (!open_.empty()) best_.least_unsimulated = std::ranges::min(open_, {}, &Entry::bound).bound;
    best_.ranking = ranking();
    for (const auto& [order, placed] : fitting_)
      if (placed.algorithm() != best_.ranking[0].algorithm() && !are_twins(placed.result, best_.ranking[0].result))
        keep_faster(best_.other_algorithm, placed);
    return std::move(best_);
  }

 private:
  static void keep_faster(std::optional<RankedRun>& kept, const RankedRun& placed) {
    if (!kept || placed.time() < kept->time()) kept = placed;
  }

  bool fits(double words) const {
    return words * best_.problem.machine.costs.word_bytes <= question_.memory_bytes.value_or(HUGE_VAL);
  }

  /// Null if the candidate cannot run. The nodes that are used depend only on the number of ranks.
  const platforms::Costs* least_costs_for(const Given& fixed, const algorithms::Candidate& candidate) {
    const int ranks = candidate.plan.processors();
    if (!least_costs_.contains(ranks)) {
      const std::optional<Point> point = point_of(fixed, candidate.chosen);
      if (!point) return nullptr;
      least_costs_.emplace(ranks, least_costs_of(point->machine));
    }
    return &least_costs_.at(ranks);
  }

  void list_candidates(const Given& fixed) {
    const Point& problem = best_.problem;
    Given settings = fixed;
    settings["ports"] = std::string(problem.machine.all_ports ? "all" : "one");
    const auto& algorithm = algorithms::algorithm_named(value_text(fixed.at("algorithm")));
    Symbols symbols = symbols_of(problem);
    const MachineSetup& machine = problem.machine;
    const bool costs_hold = !may_beat_ideal_network(machine);
    for_each_candidate(
        algorithm, plan_of(problem).sizes, problem.p, settings, [&](const algorithms::Candidate& candidate) {
          const auto& [chosen, plan, exact] = candidate;
          const std::size_t order = best_.counts.tried++;
          if (!fits(least_memory_words(plan))) {
            ++best_.counts.pruned_by_memory;
            return;
          }
          const platforms::Costs* const least = least_costs_for(fixed, candidate);
          if (!least) {
            ++best_.counts.impossible;
            return;
          }
          for (const auto& [name, value] : symbol_values(plan)) symbols[name] = value;
          const auto value_at = [&](const platforms::Costs& costs, const std::string& formula) {
            for (const CostKind& kind : cost_kinds) symbols[kind.name] = costs.*kind.cost;
            derive_symbols(symbols);
            return formulas_.value_of(formula, symbols);
          };
          const double estimate = value_at(machine.costs, exact.text);
          const double hope = costs_hold ? value_at(machine.costs, exact.at_least) : 0;
          const double bound =
              std::max(value_at(*least, least_time(candidate, *least)), least_flops(plan) * least->t_flop);
          const double ideal = work_of_simulating(plan, false), real = work_of_simulating(plan, machine.shares_links());
          Entry entry{&fixed, chosen, order, std::max(estimate, bound), std::max(hope, bound), bound, real};
          if (costs_hold && real > 3 * ideal) entry.later_work = std::exchange(entry.work, ideal);
          open_.push_back(std::move(entry));
        });
  }

  // The likeliest affordable candidate of each of a few algorithms: a first time to beat, and others to compare with.
  std::vector<Entry> take_seeds() {
    constexpr std::size_t most = 3;
    constexpr double share_of_budget = 1.0 / 16;
    const auto excess = [&](const Entry& entry) {
      return std::max(0.0, entry.real_work() - budget_ * share_of_budget);
    };
    std::ranges::stable_sort(open_, {}, [&](const Entry& entry) { return std::pair(excess(entry), entry.estimate); });
    std::set<std::string> seeded;
    std::vector<Entry> seeds = take([&](const Entry& entry) {
      return seeded.size() < most && (seeded.empty() || excess(entry) == 0) &&
             seeded.insert(value_text(entry.fixed->at("algorithm"))).second;
    });
    std::ranges::for_each(seeds, &Entry::go_on_to_real_network);
    return seeds;
  }

  // Those that may win come first. Those that can only reach a lower place get no more than half of the budget,
  // unless their bounds are too weak to tell them apart.
  std::vector<Entry> take_batch() {
    constexpr std::size_t at_a_time = 8;
    const double first = time_of_place(1), last = time_of_place(question_.places);
    const auto urgency = [&](const Entry& entry) {
      if (std::isinf(first)) return std::pair(0, entry.estimate);
      const double hope = hope_for(entry);
      if (is_below(hope, first)) return std::pair(0, (hope - first) / entry.work);
      if (std::isinf(last)) return std::pair(1, entry.estimate * entry.work);
      const double excess = hope - last;
      return std::pair(1, excess < 0 ? excess / entry.work : excess * entry.work);
    };
    std::ranges::stable_sort(open_, {}, urgency);
    std::size_t taken = 0;
    double committed = spent_;
    return take([&](const Entry& entry) {
      const bool gets_all =
          may_beat(entry, first) || entry.bound < entry.hope / 2 || may_beat_ideal_network(best_.problem.machine);
      if (taken == at_a_time || committed + entry.real_work() > (gets_all ? budget_ : budget_ / 2)) return false;
      ++taken;
      committed += entry.work;
      return true;
    });
  }

  template <class Wanted>
  std::vector<Entry> take(const Wanted& is_wanted) {
    std::vector<Entry> taken, rest;
    for (Entry& entry : open_) (is_wanted(entry) ? taken : rest).push_back(std::move(entry));
    open_ = std::move(rest);
    return taken;
  }

  /// Formulas may be far from this machine, so a hope is scaled as the luckiest run of its algorithm was.
  double hope_for(const Entry& entry) const {
    const auto seen = least_share_of_hope_.find(entry.fixed);
    return seen == least_share_of_hope_.end() ? entry.hope : std::max(entry.bound, entry.hope * seen->second);
  }

  static bool is_below(double one, double time) { return one < time * (1 - rounding_share); }
  static bool may_beat(const Entry& entry, double time) { return is_below(entry.bound, time); }

  void prune() {
    const double last = time_of_place(question_.places);
    best_.counts.pruned_as_slow += std::erase_if(open_, [&](const Entry& entry) { return !may_beat(entry, last); });
  }

  static std::optional<Point> point_of(Given given, const Given& chosen) {
    given.insert(chosen.begin(), chosen.end());
    try {
      Point point = resolve(given, {}, Unused::drop);
      check_fits_in_memory(dry_run_of(point), available_bytes());
      return point;
    } catch (const platforms::InputError&) {
      return std::nullopt;
    }
  }

  void simulate(const std::vector<Entry>& batch) {
    std::vector<Point> points;
    std::vector<const Entry*> entries;
    double work = 0;
    for (const Entry& entry : batch) {
      std::optional<Point> point = point_of(*entry.fixed, entry.chosen);
      if (!point) {
        ++best_.counts.impossible;
        continue;
      }
      if (entry.later_work) {
        point->machine.network = platforms::NetworkKind::ideal;
        point->machine.costs.g = 0;  // gaps go by the order of arrival, so a delay elsewhere can save one
      }
      points.push_back(std::move(*point));
      entries.push_back(&entry);
      work += entry.work;
    }
    const double open_work =
        std::transform_reduce(open_.begin(), open_.end(), 0.0, std::plus(), std::mem_fn(&Entry::work));
    const double all_work = std::max(spent_ + work, std::min(budget_, spent_ + work + open_work));
    std::vector<Result> results =
        simulate_all(points, [&](double fraction, std::size_t) { progress_((spent_ + fraction * work) / all_work); });
    spent_ += work;

    for (std::size_t at = 0; at < results.size(); ++at)
      take_in(*entries[at], {std::move(points[at]), std::move(results[at]), entries[at]->chosen});
  }

  void take_in(Entry entry, RankedRun placed) {
    const bool does_fit = fits(*placed.result.memory_words);
    if (entry.later_work && does_fit) {
      entry.estimate = entry.hope = entry.bound = placed.time();
      entry.go_on_to_real_network();
      open_.push_back(std::move(entry));
    } else if (entry.later_work) {
      ++best_.counts.pruned_by_memory;
    } else {
      ++best_.counts.simulated;
      if (const double share = placed.time() / entry.hope; entry.hope > 0) {
        double& least = least_share_of_hope_.emplace(entry.fixed, share).first->second;
        least = std::min(least, share);
      }
      if (does_fit)
        fitting_.emplace(entry.order, std::move(placed));
      else
        keep_faster(best_.too_large, placed);
    }
  }

  // Among equivalent runs it keeps the first, which has the fewest settings.
  std::vector<const RankedRun*> leaders() const {
    std::vector<const RankedRun*> distinct;
    for (const auto& entry : fitting_)
      if (std::ranges::none_of(distinct,
                               [&](const RankedRun* kept) { return are_alike(kept->result, entry.second.result); }))
        distinct.push_back(&entry.second);
    std::ranges::stable_sort(distinct, {}, &RankedRun::time);
    distinct.resize(std::min(distinct.size(), question_.places));
    return distinct;
  }

  std::vector<RankedRun> ranking() const {
    std::vector<RankedRun> placed;
    for (const RankedRun* leader : leaders()) placed.push_back(*leader);
    return placed;
  }

  double time_of_place(std::size_t place) const {
    const std::vector<const RankedRun*> placed = leaders();
    return placed.size() < place ? HUGE_VAL : placed[place - 1]->time();
  }

  const BestQuestion& question_;
  const std::function<void(double)>& progress_;
  Best best_;
  FormulaCache formulas_;
  std::map<const Given*, double> least_share_of_hope_;
  /// By the number of ranks.
  std::map<int, platforms::Costs> least_costs_;
  std::vector<Entry> open_;
  /// By the order in which they were listed.
  std::map<std::size_t, RankedRun> fitting_;
  double budget_ = 0, spent_ = 0;
};

}  // namespace

std::string Best::winner() const {
  std::string name = ranking.empty() ? "" : std::string(ranking[0].algorithm());
  double time = ranking.empty() ? HUGE_VAL : ranking[0].time() * (1 - rounding_share);
  for (const FormulaTime& rival : rivals)
    if (rival.time && *rival.time < time) std::tie(name, time) = std::pair(rival.name, *rival.time);
  return name;
}

Best find_best(const BestQuestion& question, const std::function<void(double)>& progress) {
  return Search(question, progress).run();
}

}  // namespace experiments
