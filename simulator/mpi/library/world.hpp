#pragma once

#include <pthread.h>

#include <unordered_map>

#include "simulator/mpi/library/flop_scopes.hpp"
#include "simulator/mpi/library/held_messages.hpp"
#include "simulator/mpi/library/process.hpp"
#include "simulator/mpi/library/spin_watch.hpp"

namespace simulator::mpi {

/// What the ranks of a program share. A process has one.
class World {
 public:
  World(const platforms::Machine& machine, const Job& job, Backend& backend, const HostedProgram& program,
        ProgramLog& log);

  /// Fills the log.
  void run_all();

  Process& process(Rank rank) { return *processes_[rank]; }
  Process& running() { return *running_; }
  void resume(Process& process);
  /// Whether the caller is on the thread that runs the ranks, and not on one that the program started.
  bool is_main_thread() const { return pthread_equal(pthread_self(), thread_); }
  void check_may_switch(const LoadedProgram& copy);

  /// Calls the program's own code, such as an operation, from within the library. What it computes is not counted.
  Data on_behalf_of(Rank rank, const std::function<Data()>& work);

  int site_at_address(std::string_view call, std::uintptr_t address);
  int site_at_line(std::string_view call, const std::pair<std::string, int>& line);
  int reduction_site(int site);
  /// `path` leads to it.
  void add_mark(Mark mark, const PathEnd& path);
  int phase_named(const std::string& name);
  void name_method(std::string_view call, std::string_view method);

  /// Wakes the rank if it waits for that request, or for anything.
  void notice(Rank rank, const Request* request) {
    if (blocked[rank] && (!*blocked[rank] || *blocked[rank] == request)) run.wake(rank);
  }

  void note_progress() { fruitless_polls_ = 0; }
  /// Ends the run as a deadlock if polling is all that has happened for very long.
  void note_fruitless_poll(Process& process);
  void note_end();

  /// Ends the run on behalf of the running rank, once the others have gone as far as they can at this instant.
  [[noreturn]] void stop(ProgramLog::Ending ending, std::string_view error = "", int code = 0);
  /// Ends the run for something that this library cannot do, and names the way out.
  [[noreturn]] void refuse(std::string_view what);

  const platforms::Machine& machine;
  const HostedProgram& program;
  ProgramLog& log;
  const bool has_loaded_nodes = machine.passing_floor().word_load > 0;
  /// The first rank to run loads them.
  std::optional<ProgramCopies> copies;
  Run run;
  /// For each rank that is blocked: the request that it waits for, or null for anything.
  std::vector<std::optional<const Request*>> blocked;
  SpinWatch spin_watch;
  Heap heap;
  /// Set if the run has another order.
  std::optional<HeldMessages> held;
  /// Set if the run is traced, and its flops are counted.
  std::optional<FlopScopes> scopes;
  /// How many calls of the library the running rank is within.
  int depth = 0;
  /// Messages and reductions that will end by themselves.
  std::int64_t under_way = 0;
  /// Whether all ranks have ended.
  bool is_unloading = false;

 private:
  void blame(ProgramLog::Ending ending, std::string_view error, int code);
  void blame_for_signal(int signal);
  /// Gives what was printed since the last time to the rank that has the streams.
  void note_output();
  PartOfRun::result_type part_of(const Event& event) const;

  /// Each is set. A process cannot be moved.
  LargeVector<std::optional<Process>> processes_;
  Process* running_ = nullptr;
  /// The rank whose streams and the like the process has.
  Process* installed_ = nullptr;
  /// What it had before the run.
  LibcState host_libc_{true};
  Descriptors host_descriptors_ = Descriptors::of_process();
  pthread_t thread_ = pthread_self();
  using CallAddress = std::pair<const char*, std::uintptr_t>;
  struct ByAddress {
    std::size_t operator()(const CallAddress& call) const noexcept { return call.second; }
  };
  std::unordered_map<CallAddress, int, ByAddress> sites_by_address_;
  std::map<std::pair<std::string_view, std::pair<std::string, int>>, int> sites_by_line_;
  std::map<int, int> reduction_sites_;
  /// Of all marks, and of those at which a region may begin or end.
  std::vector<double> mark_times_, cut_times_;
  std::unordered_map<std::string, int> phases_;
  std::int64_t fruitless_polls_ = 0;
  int ended_ = 0;
};

/// Only the constructor sets it.
inline World* the_world = nullptr;

inline World& world() { return *the_world; }
/// The running rank.
inline Process& self() { return the_world->running(); }

}  // namespace simulator::mpi
