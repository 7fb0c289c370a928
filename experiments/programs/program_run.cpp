#include <dlfcn.h>
#include <fmt/ranges.h>

#include <cmath>
#include <new>

#include "experiments/programs/passed_output.hpp"
#include "experiments/programs/path_sentences.hpp"
#include "experiments/programs/program.hpp"
#include "experiments/programs/program_failure.hpp"
#include "experiments/programs/program_words.hpp"
#include "experiments/programs/source_lines.hpp"
#include "experiments/programs/uncounted_work.hpp"
#include "experiments/running/machines.hpp"
#include "experiments/running/results.hpp"
#include "experiments/running/speedup.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"
#include "simulator/simgrid/actors.hpp"

namespace experiments {
namespace {

using simulator::ProgramLog;

std::vector<std::string> node_names(const MachineSetup& machine) {
  std::vector<std::string> names;
  for (const platforms::Node node : machine.nodes())
    names.push_back(machine.simgrid ? machine.simgrid->hosts[node].name : fmt::format("n{}", node));
  return names;
}

ProgramLog host(const platforms::Machine& machine, const Point& point, const simulator::HostedProgram& program,
                const RunOptions& options) {
  void* library = dlopen((resource_folder("mpi") / simulator::calls_library).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) throw platforms::RunFailure("cannot load meshmul's MPI library: {}", dlerror());
  const auto host_program =
      reinterpret_cast<decltype(&simulator::meshmul_host_program)>(dlsym(library, "meshmul_host_program"));
  // The path and the phases are found from the events, so they are always recorded.
  const simulator::Job job{.processors = point.p,
                           .contended = point.machine.contended,
                           .all_ports = point.machine.all_ports,
                           .noise = point.machine.noise,
                           .seed = point.machine.seed,
                           .recording = simulator::Recording::events,
                           .progress = options.progress ? &options.progress->simulation : nullptr};
  constexpr int stack_bytes = 8 << 20;  // as a process has
  const auto actors = simulator::simgrid_actors(stack_bytes);
  setenv("OMP_NUM_THREADS", "1", 0);  // a rank is one processor
  const std::new_handler ours = std::set_new_handler(nullptr);
  const std::filesystem::path folder = std::filesystem::current_path();
  if (!options.working_folder.empty()) std::filesystem::current_path(options.working_folder);
  ProgramLog log;
  {
    const PassedOutput output;
    host_program(machine, job, *actors, program, log);
  }
  std::filesystem::current_path(folder);
  std::set_new_handler(ours);
  return log;
}

std::optional<std::string> notice_on_order(const ProgramLog& log) {
  if (log.polled)
    return "the program polls with MPI_Test or MPI_Iprobe, and so notices messages a little late; its time and path "
           "hold only for the order in which they came";
  if (log.took_any_source)
    return "the program takes whichever message comes first, so its time and path hold only for that order; with other "
           "costs it may take another";
  return std::nullopt;
}

void add_notices(Result& result, const ProgramLog& log) {
  if (const auto notice = notice_on_order(log)) result.notices.push_back(*notice);
  if (log.watched_the_clock)
    result.notices.emplace_back(
        "a rank read a clock or its window a million times at one instant, as if waiting; from then on each reading "
        "took time");
  if (log.used_files) result.notices.emplace_back("reading and writing with MPI_File takes no simulated time");
}

void compare_with_product(Result& result, const Point& point, double flops) {
  // A sum may start from its first term, and so save an addition for each element of C.
  const algorithms::Sizes& sizes = point.plan()->sizes;
  const double product = sizes.flops(),
               fewest = product - static_cast<double>(sizes.rows) * static_cast<double>(sizes.cols);
  if (flops < 0.99 * fewest || flops > 1.01 * product)
    result.notices.push_back(
        fmt::format("the program does {}, and the product that it is set beside has {}; the formulas and the "
                    "baseline are for the product's",
                    count_of(flops, "flop"), platforms::format_count(product)));
}

}  // namespace

void Program::add_what_only_programs_have(Result& result, const Point& point, const ProgramLog& log,
                                          const Runnable& loaded, double flops) const {
  result.collectives = log.collectives;
  if (flops > 0) result.flops = flops;
  result.uncounted = places_of_much_work(log.uncounted, *result.time, point.machine.costs.t_flop);
  if (loaded.compute == Compute::counted && !loaded.counts_arithmetic)
    result.uncounted.emplace_back("the program's own code, which meshmul did not compile");
  else if (loaded.compute == Compute::counted && !loaded.lists_uncounted_work)
    result.uncounted.emplace_back("all but arithmetic, which a recording of version 1 leaves out; record it again");
  if (loaded.compute == Compute::declared && !log.declared_flops && !setup_.building.compute)
    result.uncounted.emplace_back("all computation, since this run never reaches the program's meshmul_flops");
  else if (loaded.compute == Compute::declared && !log.declared_flops)
    result.notices.emplace_back(
        "the program declares no computation, so this is the time of its messages alone; leave out --compute");

  if (!result.uncounted.empty())
    result.notices.push_back(fmt::format(
        "the time is a lower bound, since this work is not counted: {}. {}", fmt::join(result.uncounted, "; "),
        loaded.compute == Compute::declared
            ? "Give --compute counted"
            : "Give --compute timed, declare the flops yourself, or measure a --region without it"));
  else if (point.plan() && flops > 0)
    compare_with_product(result, point, flops);
  set_formulas(result, point);
  set_speedup(result, point);
}

Run Program::run(const Point& point, const RunOptions& options) const {
  Runnable loaded;
  try {
    loaded =
        runnable(program_words(point), setup_.building, point.p, point.timeout.value_or(0), options.working_folder);
  } catch (const platforms::RunFailure& under_open_mpi) {
    return {{.settings = point.settings, .status = Status::failed, .reason = under_open_mpi.what()}};
  }
  check_noise_applies(point, loaded.compute);
  const simulator::HostedProgram program{.image = loaded.image,
                                         .arguments = loaded.arguments,
                                         .compute = loaded.compute,
                                         .host_speed = loaded.compute == Compute::timed ? host_speed() : 0,
                                         .buffered = setup_.buffered,
                                         .methods = setup_.methods,
                                         .timeout = point.timeout.value_or(0),
                                         .nodes = node_names(point.machine)};
  Run run{.machine = load_machine(point.machine)};
  ProgramLog log = host(*run.machine, point, program, options);
  if (log.ending == ProgramLog::Ending::cannot_load)
    throw platforms::InputError("cannot load the program {}: {}", program.arguments[0], printable(log.error));

  std::vector<simulator::Site> sites = with_source_lines(log.sites, program.image);
  const std::string failure = failure_of(log, sites, program, point.machine.costs);
  run.result = {.settings = point.settings, .status = Status::failed, .reason = failure};
  if (!failure.empty() && log.ending != ProgramLog::Ending::deadlock) return run;
  Measured measured;
  try {
    measured = measure_region(log, std::move(sites), failure.empty() ? setup_.region : "all");
  } catch (const platforms::RunFailure& no_such_region) {
    run.result.reason = no_such_region.what();
    if (!options.measures_all_without_region) return run;
    loaded.notices.push_back(run.result.reason + ". The whole run is measured instead");
    measured = measure_region(log, log.outcome.trace.sites, "all");
  }
  if (failure.empty()) {
    run.result = result_of(point, measured.outcome);
    run.result.settings["compute"] = std::string(simulator::compute_names[static_cast<std::size_t>(loaded.compute)]);
    run.result.measured = measured.region;
    run.result.stretches = measured.stretches;
    if (measured.flops > 0) run.result.flops_of_rank_0 = measured.flops_of_rank_0;
    add_what_only_programs_have(run.result, point, log, loaded, measured.flops);
    add_notices(run.result, log);
    run.sentences = path_sentences(measured, log, point.machine.costs);
    if (!run.result.uncounted.empty())
      run.sentences.insert(run.sentences.begin(), fmt::format("The shares leave out work that was not counted: {}.",
                                                              fmt::join(run.result.uncounted, "; ")));
    if (notice_on_order(log))
      run.sentences.emplace_back("This holds only for the order in which messages came in this run.");
  }
  run.result.notices.insert(run.result.notices.begin(), loaded.notices.begin(), loaded.notices.end());
  run.outcome = std::move(measured.outcome);
  run.inputs = measured.names;
  return run;
}

}  // namespace experiments
