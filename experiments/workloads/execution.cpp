#include "experiments/workloads/execution.hpp"

#include <iterator>

#include <mimalloc.h>

#include "experiments/running/machines.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/workloads/real_run.hpp"
#include "experiments/workloads/tile_wire.hpp"
#include "platforms/base/errors.hpp"
#include "simulator/mpi/smpi_engine.hpp"
#include "simulator/simgrid/backend.hpp"

namespace experiments {
namespace {

// Thousands of small stacks are visited in turn, which misses the processor's table of pages each time.
void prefer_huge_pages([[maybe_unused]] int ranks) {
#ifndef MESHMUL_SANITIZE
  if (ranks >= 1024) mi_option_enable(mi_option_large_os_pages);
#endif
}

}  // namespace

void check_engine_can_run(const Point& point, const algorithms::Plan& plan, bool arithmetic, bool streams) {
  using platforms::format_count;
  using platforms::UnsupportedSetting;
  const Engine& engine = *point.engine;
  if (engine.is_real && !arithmetic)
    throw UnsupportedSetting("engine {} times the arithmetic, so it cannot run without arithmetic", engine.name);
  if (point.machine.ranks() > engine.most_ranks)
    throw UnsupportedSetting("engine {} runs on at most {} ranks, not {}; lower p or use engine s4u", engine.name,
                             format_count(static_cast<double>(engine.most_ranks)), format_count(point.machine.ranks()));
  if (engine.is_real) check_has_real_mpi();
  if (point.settings.contains("launcher")) command_words(value_text(point.settings.at("launcher")));
  if (engine.is_real && streams)
    throw UnsupportedSetting("engine {} cannot express broadcast pipe, which is not made of messages; use engine s4u",
                             engine.name);
  if (const double words = longest_message(plan).words;
      engine.copies_blocks && arithmetic && words > most_message_words)
    throw UnsupportedSetting("engine {} cannot send blocks of {} words on this grid; lower n or use engine s4u",
                             engine.name, format_count(words));
}

Execution execute(const Point& point, const algorithms::Problem& problem, const RunOptions& options) {
  if (point.engine->is_real) return execute_on_mpi(point, problem);
  if (!point.engine->copies_blocks) prefer_huge_pages(point.machine.ranks());
  Execution execution{.machine = load_machine(point.machine)};
  const auto program = [&](simulator::Processor& processor) {
    algorithms::Part part = algorithms::run_program(processor, problem);
    execution.peak_words = std::max(execution.peak_words, part.peak_words);
    if (problem.a) std::ranges::move(part.tiles, std::back_inserter(execution.tiles));
  };
  simulator::Job job = job_on(point.machine);
  job.program = program;
  job.trace_level = options.trace_level;
  job.progress = options.progress ? &options.progress->simulation : nullptr;
  execution.outcome =
      point.engine->copies_blocks
          ? simulator::simulate_smpi(*execution.machine, job, tile_wire(problem.plan, problem.a != nullptr))
          : simulator::simulate(*execution.machine, job);
  return execution;
}

}  // namespace experiments
