#include "simulator/mpi/library/world.hpp"

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstring>
#include <numeric>

#include "simulator/mpi/checks/checks.hpp"
#include "simulator/mpi/library/signals.hpp"
#include "simulator/mpi/programs/shared_process.hpp"

namespace simulator::mpi {
namespace {

using Ending = ProgramLog::Ending;

}  // namespace

World::World(const platforms::Machine& machine, const Job& job, Backend& backend, const HostedProgram& program,
             ProgramLog& log)
    : machine(machine),
      program(program),
      log(log),
      run(machine, job, backend, Run::Order::as_ready),
      blocked(job.processors),
      processes_(job.processors) {
  the_world = this;
  MPI_COMM_WORLD = MESHMUL_COMM_WORLD;
  std::vector<int> ranks(job.processors);
  std::iota(ranks.begin(), ranks.end(), 0);
  const Group& everybody = Group::of(ranks);
  log.ranks.resize(ranks.size());
  host_libc_.copy_environment();  // a rank's setenv may free the present list
  host_libc_.save();
  const Descriptors without_input = host_descriptors_.without_input();
  const bool has_streams = ElfImage(program.image).needs("libstdc++");
  for (const Rank rank : ranks)
    processes_[rank].emplace(rank, everybody, rank == 0 ? host_descriptors_ : without_input, has_streams);
  running_ = &process(0);
  backend.actors->prefetch_own = [this](Rank rank) { process(rank).prefetch_own(rank); };
  backend.actors->prefetch_rest = [this](Rank rank) { process(rank).prefetch_rest(); };
  run.ledger().part_of = [this](const Event& event) { return part_of(event); };
  if (program.is_traced && program.compute == Compute::counted) scopes.emplace();
  if (program.order_seed == 0) return;
  held.emplace(program.order_seed, job.processors);
  run.when_idle = [this] { return held->release_one(); };
}

void World::run_all() {
  // errx and assert begin their messages with it.
  program_invocation_short_name = strdup(basename(program.arguments[0].c_str()));
  catch_exit([](int status) {
    if (world().installed_) self().exit(status);
  });
  const int signal = surviving_signals(
      program.timeout, [this] { log.outcome = run.run([this](Rank rank) { process(rank).run_program(); }); });
  if (installed_) installed_->libc.save();
  note_output();
  installed_ = nullptr;
  host_descriptors_.restore();
  host_libc_.restore();
  if (signal != 0) blame_for_signal(signal);
  // A timeout may come in the middle of adding an event.
  if (signal != 0 && (log.ending != Ending::crashed || !program.is_traced)) return;
  if (signal != 0) log.outcome = run.close();
  for (const auto& process : processes_) process->where.time = run.clock(process->rank).time;
  const auto has_finished = [this](const auto& process) { return run.has_finished(process->rank); };
  if (log.ending == Ending::finished && !std::ranges::all_of(processes_, has_finished)) log.ending = Ending::deadlock;
  if (log.ending == Ending::finished || log.ending == Ending::deadlock) check_end_of_run();
  if (log.ending == Ending::finished) return;
  // A collective may have gone on without its rank's clock.
  for (const Event& event : log.outcome.trace.events) log.outcome.time = std::max(log.outcome.time, event.end);
  const bool is_deadlock = log.ending == Ending::deadlock;
  for (const auto& process : processes_)
    if (const RankStatus& where = process->where;
        !where.exit_status && (is_deadlock || (where.is_inside && process->rank != log.culprit)))
      log.outcome.trace.stuck.push_back({process->rank, where.time, where.site, is_deadlock});
}

void World::blame_for_signal(int signal) {
  if (signal == SIGVTALRM)
    blame(Ending::error,
          "it seems to wait for a window's memory in a loop with no MPI call, where no other rank can run; call "
          "MPI_Win_sync in the loop",
          0);
  else
    blame(signal == SIGALRM ? Ending::timed_out : Ending::crashed, "", signal);
  const auto frames = frames_at_signal();
  const auto own = std::ranges::find_if(frames, [this](void* frame) { return running_->offset_of(frame) != 0; });
  // The frame that was interrupted holds the instruction itself, and each of the others the one after a call.
  constexpr int interrupted = 2;
  if (own != frames.end())
    log.last_site = site_at_address("", running_->offset_of(*own) + (own - frames.begin() == interrupted));
  if (signal == SIGSEGV || signal == SIGBUS) check_crash();
}

void World::resume(Process& process) {
  running_ = &process;
  if (installed_ == &process) return;
  if (installed_) installed_->libc.save();
  note_output();
  Process* const previous = std::exchange(installed_, &process);
  const bool is_saved = !previous || previous->descriptors.save();
  process.descriptors.restore();
  process.libc.restore();
  if (!is_saved) stop(Ending::error, "the ranks together have more files open than `ulimit -n` allows");
}

void World::note_output() {
  if (!program.trial_output || !installed_) return;
  const auto end = static_cast<std::size_t>(lseek(*program.trial_output, 0, SEEK_END));
  if (end > (log.output_ends.empty() ? 0 : log.output_ends.back().second))
    log.output_ends.emplace_back(installed_->rank, end);
}

void World::check_may_switch(const LoadedProgram& copy) {
  if (copy.is_in_parallel_region()) refuse("a call that waits within an OpenMP parallel region");
}

Data World::on_behalf_of(Rank rank, const std::function<Data()>& work) {
  Process* const interrupted = std::exchange(running_, &process(rank));
  ++depth;
  const auto restore = [&](void*) {
    running_->forget_counted_flops();
    running_ = interrupted;
    --depth;
  };
  const std::unique_ptr<void, decltype(restore)> at_any_exit(this, restore);
  return work();
}

int World::site_at_address(std::string_view call, std::uintptr_t address) {
  const auto [place, is_new] =
      sites_by_address_.try_emplace({call.data(), address}, static_cast<int>(log.sites.size()));
  if (is_new) log.sites.push_back({call, address});
  return place->second;
}

int World::site_at_line(std::string_view call, const std::pair<std::string, int>& line) {
  const auto [place, is_new] = sites_by_line_.try_emplace({call, line}, static_cast<int>(log.sites.size()));
  if (is_new) log.sites.push_back({call, 0, line.first, line.second});
  return place->second;
}

int World::reduction_site(int site) {
  const auto [place, is_new] = reduction_sites_.try_emplace(site, static_cast<int>(log.sites.size()));
  if (is_new) {
    CallSite reduction = log.sites[site];
    reduction.is_reduction = true;
    log.sites.push_back(std::move(reduction));
  }
  return place->second;
}

void World::add_mark(Mark mark, const PathEnd& path) {
  using enum Mark::Kind;
  const bool is_cut = mark.kind == region_on || mark.kind == region_off ||
                      (program.cuts == HostedProgram::Cuts::at_any_mark && mark.kind != start);
  if (program.cuts != HostedProgram::Cuts::nowhere && (is_cut || mark.kind == end)) {
    close_path(mark.later_events = path);
    cut_times_.push_back(run.ledger().last_cut = mark.time);
  }
  if (mark.kind != start && (mark_times_.empty() || mark.time > mark_times_.back())) mark_times_.push_back(mark.time);
  log.marks.push_back(std::move(mark));
}

// A rank without marks of its own is cut at another's times. So without a named phase, any rank's mark begins a part.
PartOfRun::result_type World::part_of(const Event& event) const {
  if (mark_times_.empty()) return std::array<int, 4>{};
  const auto until_start = [&](const std::vector<double>& times) {
    return static_cast<int>(std::ranges::upper_bound(times, event.start * (1 + same_instant)) - times.begin());
  };
  const int cuts = until_start(cut_times_);
  if (cuts < std::ssize(cut_times_) && cut_times_[cuts] * (1 + same_instant) < event.end) return std::nullopt;
  const Mark& last = log.marks[event.frame];
  const bool has_phase = last.phase != Mark::no_phase && program.cuts != HostedProgram::Cuts::at_any_mark;
  if (has_phase) return {{cuts, -1, last.phase, last.is_in_marked_region}};
  // A stretch depends on its rank's next timer too, so ranks are kept apart for as long as memory allows.
  constexpr std::size_t most_bytes = 512 << 20;
  log.folded_ranks_together = log.folded_ranks_together || bytes_of_paths() > most_bytes;
  if (!log.folded_ranks_together) return {{cuts, until_start(mark_times_), event.frame, INT_MAX}};
  return {{cuts, until_start(mark_times_), last.site, 2 * last.phase + last.is_in_marked_region}};
}

int World::phase_named(const std::string& name) {
  const auto [place, is_new] = phases_.try_emplace(name, static_cast<int>(phases_.size()));
  if (is_new) log.phase_names.push_back(name);
  return place->second;
}

void World::name_method(std::string_view call, std::string_view method) {
  const auto known = std::ranges::find(log.collectives, call, &std::pair<std::string, std::string>::first);
  if (known == log.collectives.end())
    log.collectives.emplace_back(call, method);
  else if (known->second.find(method) == std::string::npos)
    known->second += fmt::format("; also {}", method);
}

void World::note_fruitless_poll(Process& process) {
  constexpr std::int64_t polls_in_all = 1'000'000, polls_of_each = 100;
  if (under_way > 0) return;
  ++process.fruitless_polls;
  if (++fruitless_polls_ % (polls_in_all / 2) != 0) return;
  // Only the second half counts for each rank, since the first may include polls from before the last progress.
  const bool all_are_stuck = std::ranges::all_of(processes_, [this](const auto& other) {
    return blocked[other->rank] || other->fruitless_polls >= polls_of_each;
  });
  if (all_are_stuck && fruitless_polls_ >= polls_in_all) stop(Ending::deadlock);
  for (auto& other : processes_) other->fruitless_polls = 0;
}

void World::note_end() {
  is_unloading = ++ended_ == std::ssize(processes_);
  if (is_unloading)
    for (const auto& process : processes_) notice(process->rank, nullptr);
}

void World::blame(Ending ending, std::string_view error, int code) {
  if (log.ending != Ending::finished && (log.ending != ending || log.culprit <= running_->rank)) return;
  log.ending = ending;
  log.culprit = running_->rank;
  log.error = error;
  log.code = code;
  const bool is_invalid_call = ending == Ending::error && code != MPI_SUCCESS && code != MPI_ERR_NO_MEM;
  log.error_kind = is_invalid_call ? std::optional(invalid_call(code)) : std::nullopt;
}

void World::stop(Ending ending, std::string_view error, int code) {
  blame(ending, error, code);
  if (is_main_thread() && run.running() == running_->rank) run.stop();
  std::abort();
}

void World::refuse(std::string_view what) {
  stop(Ending::error,
       fmt::format("{} cannot be simulated directly. Build the program with mpicc and give that to meshmul "
                   "mpi, which then records it under Open MPI",
                   what));
}

}  // namespace simulator::mpi

void simulator::meshmul_host_program(const platforms::Machine& machine, const Job& job, Backend& backend,
                                     const HostedProgram& program, ProgramLog& log) {
  if (const auto obstacle = obstacle_to_sharing(ElfImage(program.image))) {
    log.ending = ProgramLog::Ending::cannot_load;
    log.error = fmt::format("it {}. Give meshmul mpi its source, or build it with mpicc, to record it under Open MPI",
                            *obstacle);
    return;
  }
  // It is never torn down: ranks may still be asleep in it.
  (new mpi::World(machine, job, backend, program, log))->run_all();
}
