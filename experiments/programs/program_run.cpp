#include <dlfcn.h>
#include <fmt/ranges.h>

#include <cmath>
#include <new>

#include "experiments/programs/mistakes.hpp"
#include "experiments/programs/other_orders.hpp"
#include "experiments/programs/passed_output.hpp"
#include "experiments/programs/program.hpp"
#include "experiments/programs/region.hpp"
#include "experiments/programs/source_lines.hpp"
#include "experiments/running/machines.hpp"
#include "experiments/running/point.hpp"
#include "experiments/running/private_folder.hpp"
#include "experiments/running/results.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/standard_input.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"
#include "simulator/mpi/programs/elf_image.hpp"
#include "simulator/simgrid/backend.hpp"

namespace experiments {
namespace {

using simulator::ProgramLog;

std::vector<std::string> node_names(const MachineSetup& machine) {
  std::vector<std::string> names;
  for (const platforms::Node node : machine.nodes())
    names.push_back(machine.simgrid ? machine.simgrid->hosts[node].name : fmt::format("n{}", node));
  return names;
}

simulator::HostedProgram::Cuts cuts_for(std::string_view region, std::string_view image) {
  using enum simulator::HostedProgram::Cuts;
  if (!region.empty() && region != "marked") return region == "all" ? nowhere : at_any_mark;
  const simulator::ElfImage elf(image);
  return elf.imports("MPI_Pcontrol") || elf.imports("PMPI_Pcontrol") ? at_pcontrol : nowhere;
}

ProgramLog host(const platforms::Machine& machine, const Point& point, const simulator::HostedProgram& program,
                const RunOptions& options) {
  void* library = dlopen((resource_folder("mpi") / simulator::calls_library).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) throw platforms::RunFailure("cannot load meshmul's MPI library: {}", dlerror());
  const auto host_program =
      reinterpret_cast<decltype(&simulator::meshmul_host_program)>(dlsym(library, "meshmul_host_program"));
  // The path and the phases are found from the events.
  constexpr std::size_t most_events = 50'000;
  simulator::Job job = job_on(point.machine);
  job.trace_level = simulator::TraceLevel::events;
  if (!program.is_traced) job.most_events = most_events;
  job.may_have_region = program.cuts != simulator::HostedProgram::Cuts::nowhere;
  job.progress = options.progress ? &options.progress->simulation : nullptr;
  simulator::Backend backend = simgrid_backend(machine, job, simulator::simgrid_actors(simulator::rank_stack_bytes));
  setenv("OMP_NUM_THREADS", "1", 0);  // a rank is one processor
  const std::new_handler ours = std::set_new_handler(nullptr);
  const std::filesystem::path folder = std::filesystem::current_path();
  if (!options.working_folder.empty()) std::filesystem::current_path(options.working_folder);
  ProgramLog log;
  {
    std::optional<PassedOutput> output;
    if (!program.trial_output) output.emplace();
    host_program(machine, job, backend, program, log);
  }
  std::filesystem::current_path(folder);
  std::set_new_handler(ours);
  return log;
}

// Only what it prints is compared. What it writes is thrown away, except in a sweep, which watches the folder.
Trial run_trial(const Point& point, simulator::HostedProgram program, RunOptions options,
                const std::filesystem::path& home) {
  std::optional<PrivateFolder> folder;
  if (options.kept_folder.empty()) {
    create_directories(home);
    if (!options.working_folder.empty()) copy(options.working_folder, home, std::filesystem::copy_options::recursive);
    options.working_folder =
        options.working_folder.empty() ? folder.emplace(home, home / "turns").make_working_folder() : home;
  }
  const MemoryFile printed;
  redirect_stream(STDOUT_FILENO, printed.path());
  program.trial_output = printed.descriptor();
  ProgramLog log = host(*load_machine(point.machine), point, program, options);
  const auto sites = with_source_lines(log.sites, program.image);
  Result result;
  if (const auto failure = failure_of(log, sites, program, point.machine.costs))
    result = {.status = Status::failed, .reason = failure->reason};
  add_mistakes(result, mistakes_in(log, sites), program.checks);
  Trial trial{!log.races.empty(), result.reason, std::vector<std::string>(point.p)};
  const std::string text = read_bytes(printed.path());
  std::size_t start = 0;
  for (const auto& [rank, end] : log.output_ends) trial.outputs[rank] += text.substr(start, end - start), start = end;
  return trial;
}

void add_notices(Result& result, const ProgramLog& log) {
  for (const std::string& race : result.races)
    result.notices.push_back(fmt::format(
        "{} could have had another outcome, so the time and the output hold for this order of messages{}", race,
        result.settings.contains("orders") || result.settings.contains("order_seed") ? ""
                                                                                     : "; --orders 20 tries others"));
  if (log.polled)
    result.notices.emplace_back("the program polls with MPI_Test or MPI_Iprobe, and so notices messages a little late");
  if (result.settings.contains("order_seed"))
    result.notices.emplace_back("messages were held back to change their order, so the time is not the program's cost");
  if (log.watched_the_clock)
    result.notices.emplace_back(
        "a rank read a clock or its window a million times at one instant, as if waiting; from then on each reading "
        "took time");
  if (log.used_files) result.notices.emplace_back("reading and writing with MPI_File takes no simulated time");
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
  else if (const auto notice = model() && flops > 0 ? model()->check_flops(flops) : std::nullopt)
    result.notices.push_back(*notice);
  if (std::ranges::any_of(log.mistakes, [](const auto& found) { return found.kind.shortens_run; }))
    result.uncounted.emplace_back("the messages that nobody waits for");
  set_formulas(result, point);
  set_speedup(result, point);
}

// A run that has not finished has only its picture.
void Program::measure(Run& run, const Point& point, ProgramLog& log, const std::vector<simulator::Site>& sites,
                      Runnable& loaded, const RunOptions& options, bool has_finished) const {
  Measured measured;
  try {
    measured = measure_region(log, sites, has_finished ? setup_.region : "all");
  } catch (const platforms::RunFailure& no_such_region) {
    run.result.reason = no_such_region.what();
    if (!options.measures_all_without_region) return;
    loaded.notices.push_back(run.result.reason + ". The whole run is measured instead");
    measured = measure_region(log, sites, "all");
  }
  if (has_finished) {
    run.result = result_of(point, measured.outcome);
    run.result.settings["compute"] = std::string(simulator::compute_names[static_cast<std::size_t>(loaded.compute)]);
    run.result.measured = measured.region;
    run.result.stretches = measured.stretches;
    run.result.path_by_phase = measured.path_by_phase;
    run.result.path_by_call = measured.path_by_call;
    if (measured.flops > 0) run.result.flops_of_rank_0 = measured.flops_of_rank_0;
    add_what_only_programs_have(run.result, point, log, loaded, measured.flops);
    run.result.races = races_in(log, sites);
    add_notices(run.result, log);
    if (!measured.knows_phases)
      run.result.notices.emplace_back(
          "the run is too long to follow each rank's own timers, so its phases are its kinds of call; name them with "
          "meshmul_phase");
    run.sentences =
        path_sentences(measured, log, point.machine.costs, options.trace_level != simulator::TraceLevel::nothing);
    if (!run.result.uncounted.empty())
      run.sentences.insert(run.sentences.begin(), fmt::format("The shares leave out work that was not counted: {}.",
                                                              fmt::join(run.result.uncounted, "; ")));
    if (!run.result.races.empty())
      run.sentences.emplace_back("This holds only for the order in which messages came in this run.");
  }
  run.outcome = std::move(measured.outcome);
  run.inputs = measured.names;
}

Run Program::simulate(const Point& point, const RunOptions& options) const {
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
                                         .cuts = cuts_for(setup_.region, loaded.image),
                                         .methods = setup_.methods,
                                         .timeout = point.timeout.value_or(0),
                                         .nodes = node_names(point.machine),
                                         .checks = setup_.checks,
                                         .is_replay = loaded.recording != nullptr,
                                         .order_seed = setup_.order_seed,
                                         .is_traced = options.trace_level != simulator::TraceLevel::nothing};
  if (program.is_replay && program.order_seed > 0)
    throw platforms::UnsupportedSetting("a recording holds one order of messages, so order_seed does not apply");
  std::optional<ScratchFolder> homes;
  if (setup_.orders > 0) homes.emplace();
  const OtherOrders other_orders(program.is_replay ? 0 : setup_.orders, [&](Order order) {
    simulator::HostedProgram reordered = program;
    reordered.order_seed = order.seed;
    reordered.is_traced = false;
    if (order.has_other_clocks) reordered.clock_step = 1.2345678;
    return run_trial(point, reordered, options,
                     homes->path() / fmt::format("{}-{}", order.seed, order.has_other_clocks));
  });
  Run run{.machine = load_machine(point.machine)};
  ProgramLog log = host(*run.machine, point, program, options);
  if (log.ending == ProgramLog::Ending::cannot_load)
    throw platforms::InputError("cannot load the program {}: {}", program.arguments[0], printable(log.error));

  std::vector<simulator::Site> sites = with_source_lines(log.sites, program.image);
  for (simulator::Site& site : sites)
    site.computes |= site.call == "meshmul_flops" && program.compute == Compute::declared;
  const std::vector<Mistake> mistakes = mistakes_in(log, sites);
  const auto failure = failure_of(log, sites, program, point.machine.costs);
  run.result = {.settings = point.settings, .status = Status::failed, .reason = failure ? failure->reason : ""};
  if (failure && failure->mistake) run.result.mistakes = {*failure->mistake};
  if (failure) std::ranges::copy(failure->marks, std::back_inserter(log.outcome.trace.mistakes));
  if (!failure || (program.is_traced && log.ending != ProgramLog::Ending::timed_out))
    measure(run, point, log, sites, loaded, options, !failure);
  if (program.is_replay && setup_.checks != simulator::Checks::off)
    loaded.notices.emplace_back(
        "a recording does not show buffers, datatypes, operations or races, so mistakes in those are not checked");
  run.result.notices.insert(run.result.notices.begin(), loaded.notices.begin(), loaded.notices.end());
  add_mistakes(run.result, mistakes, setup_.checks);
  other_orders.add_to(run.result, setup_.checks);
  return run;
}

}  // namespace experiments
