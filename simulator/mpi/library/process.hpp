#pragma once

#include "simulator/mpi/checks/buffers_in_use.hpp"
#include "simulator/mpi/checks/memory_map.hpp"
#include "simulator/mpi/checks/races.hpp"
#include "simulator/mpi/library/descriptors.hpp"
#include "simulator/mpi/library/fresh_data.hpp"
#include "simulator/mpi/library/libc_state.hpp"
#include "simulator/mpi/library/loader.hpp"
#include "simulator/mpi/library/messages.hpp"
#include "simulator/mpi/library/request_list.hpp"

namespace simulator::mpi {

/// One rank of the program: its clock, its waiting, and what it would keep in a process of its own.
/// It runs only when the whole run has reached its clock, so that messages and output come in the order of time.
class Process {
 public:
  enum class Stage { before_init, initialized, finalized };

  Process(Rank rank, const Group& everybody, const Descriptors& descriptors, bool has_streams);

  /// Runs its copy of the program to the end.
  void run_program();
  [[noreturn]] void exit(int status);

  // Every call passes through these. Entering charges what the program has computed since its last call.
  void enter(std::string_view call, const void* return_address);
  void leave();
  std::string_view call() const { return call_; }
  void check_is_initialized() const;

  Timestamp& now();
  Origin origin() const { return {last_mark_, where.site}; }
  PostContext context() { return {rank, now(), origin(), history}; }

  void compute(double flops, int split = no_split);
  void compute_for_host_seconds(double seconds);
  void pause(double seconds);
  void mark(Mark::Kind kind);
  /// For a call that takes no time, but may be what a loop waits on. Very many at one instant start to take some.
  void allow_for_spinning();
  /// For a call that a waiting loop would not make.
  void rule_out_spinning() { calls_at_one_instant_ = 0; }

  /// Blocks until the request is done, and goes on from its end. Its error, if any, is thrown.
  void wait(const Request& request);
  void wait_without_error(const Request& request);
  /// Moves the rank's clock to `end`, if that is later.
  void advance_clock(const Timestamp& end, Rank sender) const;
  /// Blocks until something that arrives at this rank makes `is_ready` true.
  void wait_until(const std::function<bool()>& is_ready);
  /// Takes a little time, and then says whether it `is_ready`.
  bool poll(const std::function<bool()>& is_ready);
  std::uintptr_t offset_of(const void* address) const { return copy_ ? copy_->offset_of(address) : 0; }
  /// Whether the address is on its stack or among its globals.
  bool holds(MPI_Aint address) const;
  bool has_overflowed(MPI_Aint stack_pointer) const;
  /// For a call whose caller has that stack pointer.
  void check_stack(MPI_Aint stack_pointer);
  /// Whether it has finalized, or has ended as if all were well.
  bool has_left_mpi() const { return where.exit_status.value_or(stage == Stage::finalized ? 0 : 1) == 0; }
  LoadedProgram& program() { return *copy_; }
  void forget_counted_flops() const { copy_->take_counted_flops(); }
  /// Before it wakes: first its own members, and then what they point to.
  void prefetch_own(Rank own_rank) const;
  void prefetch_rest() const;

 private:
  MPI_Aint stack_bottom() const;
  /// The flops that it has counted since the last time, and their split.
  std::pair<double, int> take_counted_flops();
  void charge_computation();
  void log_uncounted_work();
  void catch_up();
  /// Null for anything.
  void block(const Request* awaited);
  void spin();
  template <class Switch>
  void let_others_run(const Switch& give_way);

  // What nearly every call uses comes first, since a large run spends most of its time on cache misses.
  std::optional<LoadedProgram> copy_;
  std::string_view call_;
  MPI_Aint stack_top_ = 0;
  int last_mark_ = 0;
  /// Polling moves this on, and the clock follows in one step when it is next needed.
  double polled_until_ = 0;
  std::int64_t polls_in_a_row_ = 0;

 public:
  const Rank rank;
  Stage stage = Stage::before_init;
  RankStatus& where;
  /// The object whose error handler applies in the present call.
  ErrorScope error_scope;
  /// The communicator that it named last.
  Communicator* last_communicator = &world_communicator;
  /// What the present call will wait for next, if that is worth prefetching.
  const Request* also_awaited = nullptr;
  LibcState libc;
  Descriptors descriptors;
  /// Set by a program that names its own lines, as a replay does.
  std::unique_ptr<std::pair<std::string, int>> named_line;
  History history;
  /// The receives that it has freed since it last waited. It cannot know whether they have ended.
  std::vector<std::pair<RequestPointer, CallPlace>> freed_receives;
  RaceFinder races{rank};
  VariableNotes variables;
  BuffersInUse buffers;
  Mailbox mailbox;
  Communicator world_communicator, own_communicator;

  int thread_support = MPI_THREAD_SINGLE;
  int phase = Mark::no_phase;
  /// See `FlopScopes`.
  std::uint64_t scope = 0;
  FreshData fresh_data;
  std::span<std::byte> attached_buffer;
  /// With the size of each, and the sum of those.
  std::vector<std::pair<RequestPointer, std::size_t>> buffered_sends;
  std::size_t buffered_bytes = 0;
  bool gives_own_host_time = false;
  /// Since the run last made progress.
  std::int64_t fruitless_polls = 0;
  std::int64_t clock_readings = 0;
  /// Where each request that it has yet to complete was started.
  std::map<MPI_Request, CallPlace> open_requests;
  RequestList listed_requests;
  int pointer_received_at = no_site;

 private:
  /// For each place, its last index in `ProgramLog::uncounted`. More is added there until a region may begin or end.
  std::map<const char*, std::size_t> last_uncounted_;
  bool is_in_marked_region_ = false;
  std::int64_t calls_at_one_instant_ = 0;
  double instant_ = 0, left_at_ = 0, host_seconds_outside_ = 0;
};

}  // namespace simulator::mpi
