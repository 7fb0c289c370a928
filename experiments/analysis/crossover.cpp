#include "experiments/analysis/crossover.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "experiments/analysis/coefficients.hpp"
#include "experiments/analysis/rival_formula.hpp"
#include "experiments/running/run.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

/// 0 or 1 for the one that is faster, and nothing for a tie.
using Winner = std::optional<int>;

Winner winner_of(double first, double second) {
  if (std::abs(first - second) <= rounding_share * first) return std::nullopt;
  return first < second ? 0 : 1;
}

// Follows the lead from probe to probe. `narrow` finds where between two of them it passed to the given side.
template <class WinnerAt, class Narrow>
LeadChanges follow_lead(const std::set<double>& probes, const WinnerAt& winner_at, const Narrow& narrow) {
  LeadChanges race;
  Winner leader;
  double last_led = 0;
  for (const double probe : probes) {
    const Winner winner = winner_at(probe);
    if (!winner) continue;
    if (!leader) race.first_leader = winner;
    if (leader && winner != leader) race.crossings.push_back(narrow(last_led, probe, *winner));
    leader = winner;
    last_led = probe;
  }
  return race;
}

LeadChanges race_of_formulas(const Rival& first, const Rival& second, double from, double to) {
  std::set<double> probes{to};
  for (int probe = 0; from * std::pow(1.02, probe) < to; ++probe) probes.insert(from * std::pow(1.02, probe));
  const auto winner_at = [&](double n) { return winner_of(first.formula_time(n), second.formula_time(n)); };
  return follow_lead(probes, winner_at, [&](double low, double high, int winner) {
    return point_where(low, high,
                       [&](double n) { return (first.formula_time(n) < second.formula_time(n)) == (winner == 0); });
  });
}

// The winner at each order. The simulations share the cores.
std::vector<Winner> simulated_winners(const Rival& first, const Rival& second, const std::vector<double>& orders,
                                      const PoolProgress& progress) {
  std::vector<Point> points;
  for (const double n : orders)
    for (const Rival* rival : {&first, &second})
      if (rival->algorithm()) points.push_back(rival->algorithm()->at(n));
  const std::vector<Result> runs = simulate_all(points, progress);
  std::vector<Winner> winners;
  auto run = runs.begin();
  for (const double n : orders) {
    const auto time_of = [&](const Rival& rival) { return rival.algorithm() ? *run++->time : rival.formula_time(n); };
    const double time_of_first = time_of(first);
    winners.push_back(winner_of(time_of_first, time_of(second)));
  }
  return winners;
}

// A simulation is slow, so the probes are far apart, except where the formulas cross. They count in steps.
LeadChanges race_of_simulations(const Rival& first, const Rival& second, double from, double to, double step,
                                const std::vector<double>& hints) {
  const double low = std::ceil(from / step), high = std::floor(to / step);
  std::set<double> probes{high};
  for (int probe = 0; std::ldexp(low, 2 * probe) < high; ++probe) probes.insert(std::ldexp(low, 2 * probe));
  for (std::size_t at = 0; at < hints.size(); ++at) {
    const double between = at == 0 ? hints[at] : std::sqrt(hints[at - 1] * hints[at]);
    for (const double n : {between, hints[at], hints[at] + step})
      probes.insert(std::clamp(std::floor(n / step), low, high));
  }
  std::vector<double> orders;
  for (const double steps : probes) orders.push_back(steps * step);
  const std::vector<Winner> winners = simulated_winners(first, second, orders, {});
  const auto winner_at = [&](double steps) { return winners[std::distance(probes.begin(), probes.find(steps))]; };

  // How much bisection is needed shows only now, so each has a bar of its own.
  return follow_lead(probes, winner_at, [&](double after, double until, int winner) {
    ProgressBar bar;
    const double halvings = std::ceil(std::log2(until - after));
    int done = 0;
    const auto wins = [&](std::int64_t steps) {
      const auto show = [&](double fraction, std::size_t) { bar.show((done + fraction) / halvings, "narrowing down"); };
      const Winner found = simulated_winners(first, second, {static_cast<double>(steps) * step}, show)[0];
      ++done;
      return found == winner;
    };
    return step * static_cast<double>(first_that(std::llround(after), std::llround(until), wins));
  });
}

}  // namespace

double Rival::formula_time(double n) const {
  if (algorithm_) return algorithm_->formula_time(n);
  Symbols symbols = rival_symbols(point_);
  for (const char* side : {"n", "rows", "inner", "cols"}) symbols[side] = n;
  derive_symbols(symbols);
  return time_by({formula_.name, formula_.text}, symbols);
}

Crossover find_crossover(const Rival& first, const Rival& second) {
  const auto step = static_cast<double>(std::lcm(first.step(), second.step()));
  const double from = std::max(first.least(), second.least()), to = std::min(first.largest(), second.largest());
  if (const double needed = std::ceil(from / step) * step; needed > to)
    throw platforms::InputError("the first order that suits both grids is {}; raise --max-n", needed);
  const LeadChanges formulas = race_of_formulas(first, second, from, to);
  return {formulas, race_of_simulations(first, second, from, to, step, formulas.crossings), from, to, step};
}

}  // namespace experiments
