#include "experiments/running/benchmarks.hpp"

#include <nlohmann/json.hpp>

#include "experiments/running/machines.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/pool.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"
#include "simulator/core/benchmark_run.hpp"
#include "simulator/simgrid/backend.hpp"

namespace experiments {
namespace {

// The flat methods have all their messages open at once.
HostCost cost_of_benchmark(const BenchmarkPoint& point) {
  using simulator::collectives::Kind;
  const int ranks = point.machine.ranks();
  const auto [kind, bytes] = point.benchmark;
  const auto* const method = kind ? point.choices.for_call(*kind, bytes, ranks) : nullptr;
  const bool is_all_at_once = kind == Kind::all_to_all && method && method->name == "flat";
  const double needed = 45e6 + ranks * (30e3 + (is_all_at_once ? 1.5e3 * ranks : 0));
  if (needed > available_bytes())
    throw platforms::InputError("a run on {} ranks needs about {}, and {} are free", platforms::format_count(ranks),
                                platforms::format_bytes(needed), platforms::format_bytes(available_bytes()));
  return {.bytes = needed, .work = static_cast<double>(ranks)};
}

std::string time_and_pack(const BenchmarkPoint& point) {
  const auto machine = load_machine(point.machine);
  const simulator::Job job = job_on(point.machine);
  const auto [slowest, mean, method] =
      time_benchmark(point.benchmark, point.choices, *machine, job,
                     simgrid_backend(*machine, job, simulator::simgrid_actors(simulator::actor_stack_bytes)));
  return packed(Json{slowest, mean, method});
}

}  // namespace

std::vector<simulator::BenchmarkTime> time_benchmarks(const std::vector<BenchmarkPoint>& points) {
  std::vector<HostCost> costs(points.size());
  std::ranges::transform(points, costs.begin(), cost_of_benchmark);
  std::vector<simulator::BenchmarkTime> times(points.size());
  const auto task_at = [&](std::size_t index, int /*threads*/) {
    return PoolTask{.work = [&, index] { return time_and_pack(points[index]); },
                    .fraction = [] { return 0.0; },
                    .finish =
                        [&, index](const auto& answer) {
                          const Json found = unpacked(answer());
                          times[index] = {found[0], found[1], found[2]};
                        }};
  };
  ProgressBar bar;
  run_in_pool(costs, {}, task_at, [&](double fraction, std::size_t) { bar.show(fraction, "simulating"); });
  return times;
}

}  // namespace experiments
