#include "experiments/report/trace_level.hpp"

#include <fmt/core.h>

#include "algorithms/grid/algorithm.hpp"
#include "algorithms/grid/footprint.hpp"
#include "algorithms/matrices/tile.hpp"

namespace experiments {
namespace {

// No algorithm holds more than a block row and column for long.
double snapshots_at_most(const algorithms::Plan& plan, const Result& result) {
  const double frames = phases_at_most(plan);
  const double smallest = std::max(1.0, smallest_of_all_blocks(plan));
  const double held = std::min(*result.memory_words / smallest, 3.0 + plan.block_rows + plan.block_cols);
  return plan.processors() * frames * (held + 2);
}

}  // namespace

double events_at_least(const Point& point, const Result& result) {
  const algorithms::Plan& plan = *point.plan();
  return plan.processors() * plan.algorithm->steps(plan) + result.messages.value_or(0);
}

simulator::TraceLevel affordable_trace_level(const Point& point, const Result& result) {
  // A growing vector holds its elements three times over, and the drawings need as much again.
  constexpr double bytes_per_event = 4 * sizeof(simulator::Event), bytes_per_snapshot = 3 * sizeof(simulator::Snapshot);
  constexpr double most_bytes = 2e9;
  const double budget = std::min(most_bytes, available_bytes() - dry_run_of(point).workload->host_cost(point).bytes);
  const double for_events = bytes_per_event * events_at_least(point, result);
  if (for_events > budget) return simulator::TraceLevel::delays;
  const double for_contents =
      bytes_per_snapshot * snapshots_at_most(*point.plan(), result) + sizeof(algorithms::Tile) * *result.messages;
  return for_events + for_contents > budget ? simulator::TraceLevel::events : simulator::TraceLevel::contents;
}

std::string site_name(const simulator::Site& site) {
  if (site.line == 0) return site.call;
  return fmt::format("{} at {}:{}", site.call, std::filesystem::path(site.file).filename().string(), site.line);
}

std::string frame_name(const simulator::Phase& frame) {
  return fmt::format("{}{}{}{}", frame.name, frame.subject.empty() ? "" : " ", frame.subject,
                     frame.step < 0 ? "" : fmt::format(", step {}", frame.step));
}

}  // namespace experiments
