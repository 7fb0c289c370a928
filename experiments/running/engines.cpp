#include "experiments/running/run.hpp"
#include "simulator/s4u/engine.hpp"

namespace experiments {
namespace {

simulator::Outcome simulate_on(const MachineSetup& machine, const simulator::Job& job) {
  if (!machine.simgrid) return simulator::simulate(machine.regular(), job);
  simulator::PlatformMachine platform(machine.simgrid->file.text, machine.simgrid->name, machine.ranks());
  platform.place(machine.nodes());
  return simulator::simulate(platform, job);
}

Execution execute_on_s4u(const Point& point, const algorithms::Problem& problem, const RunOptions& options) {
  Execution execution;
  const auto program = [&](simulator::Processor& processor) {
    algorithms::Part part = algorithms::run_program(processor, problem);
    execution.peak_words = std::max(execution.peak_words, part.peak_words);
    if (problem.a) std::ranges::move(part.tiles, std::back_inserter(execution.tiles));
  };
  execution.outcome =
      simulate_on(point.machine, {.processors = problem.plan.processors(),
                                  .program = program,
                                  .contended = point.machine.contended,
                                  .all_ports = point.machine.all_ports,
                                  .noise = point.noise,
                                  .seed = point.seed,
                                  .recording = options.recording,
                                  .progress = options.progress ? &options.progress->simulation : nullptr});
  return execution;
}

}  // namespace

Execution execute(const Point& point, const algorithms::Problem& problem, const RunOptions& options) {
  return execute_on_s4u(point, problem, options);
}

}  // namespace experiments
