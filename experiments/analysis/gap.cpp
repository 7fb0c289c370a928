#include "experiments/analysis/gap.hpp"

#include <cmath>

#include "experiments/running/results.hpp"
#include "experiments/running/run.hpp"

namespace experiments {
namespace {

Point on_textbook_machine(Point point, std::shared_ptr<const Workload> workload) {
  const MachineSetup& own = point.machine;
  point.machine = {.costs = {own.costs.t_s, own.costs.t_w, 0, own.costs.t_flop},
                   .network = platforms::NetworkKind::ideal,
                   .all_ports = own.all_ports,
                   .topology = platforms::Topology::holding("full", own.ranks()),
                   .grid = own.grid};
  point.engine = &s4u_engine;
  point.workload = std::move(workload);
  return point;
}

}  // namespace

Gap measure_gap(const Point& point, const Result& result, const PathAccount& account,
                const algorithms::Formula& formula) {
  const platforms::Costs& costs = point.machine.costs;
  const simulator::PathTerms& path = *result.path;
  const auto routes = std::ranges::find(account.deviations, platforms::Deviation::route, &DeviationLoss::cause);
  const double other_routes = routes == account.deviations.end() ? 0 : routes->time;
  const double distance = path.hops * costs.t_h + account.resent_words * costs.t_w + other_routes;
  const double at_textbook_costs = *result.time - distance - path.contention - (path.other - other_routes);

  Gap gap{formula, coefficients_of(formula, symbols_of(point)), {.time = at_textbook_costs, .path = path}};
  gap.baseline.path->words -= account.resent_words;
  double in_lockstep = at_textbook_costs;
  gap.idealised = point.workload->idealised(formula.name == "exact");
  if (costs.o > 0) gap.idealised.overlap += "; and with o, a sender goes on while its small message travels";
  std::vector<Point> ideal;
  for (const auto& step : gap.idealised.steps) ideal.push_back(on_textbook_machine(point, step));
  if (!ideal.empty()) {
    const std::vector<Result> results = simulate_all(ideal);
    in_lockstep = *results.front().time;
    gap.baseline = results.back();
  }
  gap.terms = {*gap.baseline.time - gap.coefficients.time,
               in_lockstep - *gap.baseline.time,
               at_textbook_costs - in_lockstep,
               distance,
               path.contention,
               path.other - other_routes};
  for (double& term : gap.terms)
    if (std::abs(term) <= rounding_share * *result.time) term = 0;
  return gap;
}

}  // namespace experiments
