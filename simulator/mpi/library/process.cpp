#include "simulator/mpi/library/process.hpp"

#include <unistd.h>

#include <ctime>

#include "platforms/base/errors.hpp"
#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

// Work is timed by the processor's clock, which other users of this computer do not move. The other is quicker to read.
double host_seconds() {
  timespec time{};
  clock_gettime(world().program.compute == Compute::timed ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// A loop that spends no longer than this between two polls does nothing else.
constexpr double empty_loop_seconds = 2e-6;

}  // namespace

Process::Process(Rank rank, const Group& everybody, const Descriptors& descriptors, bool has_streams)
    : rank(rank),
      where(world().log.ranks[rank]),
      libc(has_streams),
      descriptors(descriptors),
      world_communicator{
          {MPI_COMM_WORLD, error_handlers()[MPI_ERRORS_ARE_FATAL]}, 0, &everybody, rank, {}, "MPI_COMM_WORLD"},
      own_communicator{
          {MESHMUL_COMM_SELF, world_communicator.error_handler}, 1, &Group::of({rank}), 0, {}, "MPI_COMM_SELF"},
      fresh_data(world().machine.passing_floor()) {}

void Process::prefetch_own(Rank own_rank) const {
  world().run.prefetch_rank(own_rank);
  prefetch(
      {reinterpret_cast<const std::byte*>(this), reinterpret_cast<const std::byte*>(&world_communicator.topology)});
  prefetch(&world().log.ranks[own_rank]);
}

void Process::prefetch_rest() const {
  libc.prefetch();
  world().run.prefetch_turns(rank);
  prefetch(last_communicator, 128);
  if (const Request* awaited = world().blocked[rank].value_or(nullptr)) prefetch(awaited);
  if (also_awaited) prefetch(also_awaited);
  prefetch_end(world().run.clock(rank).later_events);
  if (where.site != no_site) copy_->warm_up(world().log.sites[where.site].address);
}

void Process::run_program() {
  world().resume(*this);
  stack_top_ = address_of(__builtin_frame_address(0));
  mark(Mark::Kind::start);
  std::vector<std::string> arguments = world().program.arguments;
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });
  world().depth = 0;
  std::string problem;
  try {
    if (!world().copies) world().copies.emplace(world().program.image, static_cast<int>(world().log.ranks.size()));
  } catch (const platforms::RunFailure& failure) {
    problem = failure.what();
  }
  if (!problem.empty()) world().stop(ProgramLog::Ending::cannot_load, problem);
  if (world().scopes) FlopScopes::watch(*world().copies);
  std::string uncaught = "an exception that nothing caught";
  try {
    const auto count = static_cast<int>(arguments.size());
    copy_.emplace(*world().copies, rank).construct(count, pointers.data());
    take_counted_flops();  // constructors are not timed
    exit(copy_->run_main(count, pointers.data()));
  } catch (const std::exception& error) {
    uncaught += fmt::format(": {}", error.what());
  }
  world().stop(ProgramLog::Ending::error, uncaught);
}

// Its destructors run only when all ranks have ended, since its globals may still be the buffer of a message.
void Process::exit(int status) {
  if (!world().is_main_thread()) world().refuse("exit from a second thread");
  if (!where.exit_status) {
    world().depth = 1;
    enter("the program's end", nullptr);
    where.exit_status = status & 0xff;
    world().note_end();
    wait_until([] { return world().is_unloading; });
    world().depth = 0;
    copy_->destroy();
  }
  mark(Mark::Kind::end);
  world().run.finish(rank);
}

void Process::enter(std::string_view call, const void* return_address) {
  call_ = call;
  world().spin_watch.reset();
  where.site =
      named_line ? world().site_at_line(call, *named_line) : world().site_at_address(call, offset_of(return_address));
  where.awaited = {};
  error_scope = world_communicator;
  charge_computation();
  where.is_inside = true;
}

MPI_Aint Process::stack_bottom() const { return stack_top_ - rank_stack_bytes; }

bool Process::holds(MPI_Aint address) const {
  return (address < stack_top_ && address > stack_bottom()) || (copy_ && copy_->holds(address));
}

// The top is known only roughly, and the library needs some room too.
bool Process::has_overflowed(MPI_Aint stack_pointer) const {
  constexpr MPI_Aint margin = 16 << 10;
  return world().run.running() == rank && stack_pointer < stack_bottom() + margin;
}

void Process::check_stack(MPI_Aint stack_pointer) {
  if (!checks_buffers() || !holds(stack_pointer)) return;
  buffers.begin_call(stack_bottom(), stack_pointer);
  std::erase_if(variables.passed, [&](const Allocation& variable) {
    return variable.begin < stack_pointer && variable.begin > stack_bottom();
  });
}

void Process::leave() {
  where.is_inside = false;
  if (world().program.compute == Compute::timed || where.is_polling) left_at_ = host_seconds();
}

void Process::check_is_initialized() const {
  if (stage == Stage::before_init) fail(MPI_ERR_OTHER, "MPI_Init has not been called");
  if (stage == Stage::finalized) fail(MPI_ERR_OTHER, "MPI_Finalize has already been called");
}

std::pair<double, int> Process::take_counted_flops() {
  const std::uint64_t counted = copy_->take_counted_flops();
  return {static_cast<double>(counted), world().scopes ? world().scopes->close(scope, counted) : no_split};
}

void Process::charge_computation() {
  const Compute rule = world().program.compute;
  if (rule == Compute::counted) log_uncounted_work();
  if (const auto [counted, split] = take_counted_flops(); rule == Compute::counted && counted > 0)
    compute(counted, split);
  if (rule != Compute::timed && !where.is_polling) return;
  host_seconds_outside_ = host_seconds() - left_at_;
  if (rule == Compute::timed && stage == Stage::initialized && !gives_own_host_time)
    compute_for_host_seconds(host_seconds_outside_);
}

void Process::log_uncounted_work() {
  copy_->take_uncounted_work(
      [](const char* place, double operations, void* context) {
        Process& process = *static_cast<Process*>(context);
        std::vector<UncountedWork>& all = world().log.uncounted;
        std::size_t& last = process.last_uncounted_.try_emplace(place, SIZE_MAX).first->second;
        if (last != SIZE_MAX && all[last].time > world().run.ledger().last_cut)
          return void(all[last].operations += operations);
        last = all.size();
        all.push_back({process.rank, process.last_mark_, world().run.clock(process.rank).time, place, operations});
      },
      this);
}

Timestamp& Process::now() {
  Timestamp& clock = world().run.clock(rank);
  if (polled_until_ > clock.time)
    world().run.idle(clock, rank, polled_until_ - clock.time, {last_mark_, where.poll_site});
  polled_until_ = 0;
  return clock;
}

void Process::compute(double flops, int split) {
  world().run.compute(now(), rank, {flops}, origin());
  if (split != no_split) world().run.ledger().trace().events.back().split = split;
  polls_in_a_row_ = 0;
  world().note_progress();
  catch_up();
}

void Process::compute_for_host_seconds(double seconds) {
  world().run.compute_for(now(), rank, seconds * world().program.host_speed * world().machine.flop_time(rank),
                          origin());
  if (seconds >= empty_loop_seconds) polls_in_a_row_ = 0;
  catch_up();
}

void Process::pause(double seconds) {
  if (seconds <= 0) return;
  world().run.idle(now(), rank, seconds, origin());
  polls_in_a_row_ = 0;
  catch_up();
}

void Process::mark(Mark::Kind kind) {
  const std::vector<Mark>& marks = world().log.marks;
  const Timestamp& clock = now();
  if (kind == Mark::Kind::region_on || kind == Mark::Kind::region_off)
    is_in_marked_region_ = kind == Mark::Kind::region_on;
  const Mark mark{kind, rank, where.site, phase, clock.time, clock.last_event, is_in_marked_region_};
  // A loop that only watches the clock would fill the memory with marks.
  if (const Mark* last = kind == Mark::Kind::start ? nullptr : &marks[last_mark_];
      last &&
      std::tie(last->kind, last->site, last->phase, last->time) == std::tie(kind, mark.site, phase, mark.time) &&
      calls_at_one_instant_ > 100)
    return;
  last_mark_ = static_cast<int>(marks.size());
  world().add_mark(mark, clock.later_events);
}

void Process::allow_for_spinning() {
  constexpr std::int64_t most_free_calls = 1'000'000;
  if (now().time != instant_) calls_at_one_instant_ = 0;
  if (++calls_at_one_instant_ > most_free_calls) {
    world().log.watched_the_clock = true;
    spin();
  }
  instant_ = now().time;
}

template <class Switch>
void Process::let_others_run(const Switch& give_way) {
  world().check_may_switch(*copy_);
  const int depth = world().depth;
  give_way();
  world().resume(*this);
  world().depth = depth;
}

void Process::catch_up() {
  let_others_run([this] { world().run.catch_up(rank); });
}

void Process::block(const Request* awaited) {
  world().blocked[rank] = awaited;
  let_others_run([this] { world().run.sleep(rank); });
  world().blocked[rank].reset();
}

void Process::advance_clock(const Timestamp& end, Rank sender) const {
  world().run.clock(rank).advance_to(end, sender);
}

void Process::wait(const Request& request) {
  wait_without_error(request);
  if (request.error) throw Error(*request.error);
}

void Process::wait_without_error(const Request& request) {
  if (!request.is_done) {
    where.awaited = request.awaited;
    where.is_polling = false;
    while (!request.is_done) block(&request);
  }
  advance_clock(request.end, request.from);
  history.include(request.history);
  freed_receives.clear();
}

void Process::wait_until(const std::function<bool()>& is_ready) {
  where.is_polling = false;
  while (!is_ready()) block(nullptr);
}

// A poll must take some time, or a loop of them would stop the clock. Each in a row takes longer, so few are needed.
void Process::spin() {
  const platforms::Costs& costs = world().machine.costs();
  const double shortest_message = costs.t_s + costs.t_h + costs.t_w;
  const double first = shortest_message > 0 ? shortest_message / 1000 : 1e-9;
  polled_until_ =
      std::max(polled_until_, world().run.clock(rank).time) + static_cast<double>(++polls_in_a_row_) * first;
  where.poll_site = where.site;
  if (world().held) world().held->release_by_chance();
  world().run.at(polled_until_, [this] { world().run.wake(rank); });
  let_others_run([this] { world().run.sleep(rank); });
}

bool Process::poll(const std::function<bool()>& is_ready) {
  world().log.polled = true;
  world().log.races.insert(where.site);
  spin();
  if (is_ready()) {
    polls_in_a_row_ = 0;
    where.is_polling = false;
    return true;
  }
  if (std::exchange(where.is_polling, true) && host_seconds_outside_ < empty_loop_seconds)
    world().note_fruitless_poll(*this);
  return false;
}

}  // namespace simulator::mpi
