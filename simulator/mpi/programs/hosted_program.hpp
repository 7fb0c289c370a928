#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/api/job.hpp"
#include "simulator/collectives/table.hpp"
#include "simulator/core/timestamp.hpp"
#include "simulator/mpi/programs/mistake.hpp"

// What passes between meshmul and libmeshmul.so, the MPI library that a user's program runs on.
namespace simulator {

struct Backend;

/// The system's loader must then load each rank's copy of the program, and a process can map only so many.
constexpr int most_ranks_with_thread_locals = 8192;

/// As a process has.
constexpr int rank_stack_bytes = 8 << 20;

/// A program built with smpicc is loaded with this library in place of SimGrid's.
constexpr std::string_view calls_library = "libmeshmul.so";

/// A user's MPI program, and the rules that it runs under.
struct HostedProgram {
  /// The bytes of a shared object that needs `calls_library`.
  std::string_view image;
  /// Its name first.
  std::vector<std::string> arguments;
  Compute compute = Compute::declared;
  /// With timed computation, a second on this computer counts as so many flops.
  double host_speed = 1e9;
  bool buffered = false;
  /// Where a region may begin or end.
  enum class Cuts { nowhere, at_pcontrol, at_any_mark } cuts = Cuts::nowhere;
  collectives::Choices methods;
  /// In seconds of the host; 0 sets none.
  double timeout = 0;
  /// The name of each rank's node.
  std::vector<std::string> nodes;
  Checks checks = Checks::on;
  /// A replay has the calls of a program, and not its buffers.
  bool is_replay = false;
  /// Unless it is 0, it chooses another order of the messages.
  std::uint64_t order_seed = 0;
  /// The file behind the standard output, if that is to be compared with another order's.
  std::optional<int> trial_output;
  /// In such a trial each reading of a clock is so many seconds after the last, so that most printed times agree.
  double clock_step = 1e-3;
  /// Whether every event is kept, to be explained or drawn.
  bool is_traced = false;
};

/// What a site has in place of a call's name, if it is a loop or a call in which flops are counted.
constexpr std::string_view counting_loop = "the loop", counting_call = "the call";

/// Where a call was made: at an address within the image, or at a line that the program named itself.
struct CallSite {
  std::string_view call;
  std::uintptr_t address = 0;
  std::string file;
  int line = 0;
  /// It stands for the arithmetic within that call, and not for the program's own before it.
  bool is_reduction = false;
};

/// A point in one rank's run. An event's frame is the index of the mark that its rank had last passed.
struct Mark {
  enum class Kind { start, timer, other_clock, region_on, region_off, phase, end };

  static constexpr int no_phase = -1;

  Kind kind{};
  Rank rank = 0;
  int site = no_site;
  /// The phase that the rank is in from here on, as an index into `ProgramLog::phase_names`.
  int phase = no_phase;
  double time = 0;
  /// The last event on the path that led there; and if a region may begin or end here, what follows it.
  int last_event = no_event;
  /// Whether the rank's last MPI_Pcontrol began a region.
  bool is_in_marked_region = false;
  PathEnd later_events;
};

/// Work that one rank did between two of its calls, and for which no flops were counted.
struct UncountedWork {
  Rank rank = 0;
  /// The mark that the rank had last passed, and when the work began.
  int mark = 0;
  double time = 0;
  /// Such as `the loop at line 10 of primes.c`. The text outlives the run.
  std::string_view place;
  double operations = 0;
};

/// The message that a rank waits for. Partners are ranks of MPI_COMM_WORLD.
struct Awaited {
  static constexpr int nobody = -1, anybody = -2;

  int to = nobody, from = nobody, tag = anybody;
  /// The size of a send that waits only because nothing buffers it.
  std::optional<std::size_t> unbuffered_bytes;
};

struct RankStatus {
  /// The call that it is in, or else the last that it made.
  int site = no_site;
  bool is_inside = false;
  /// Whether its last poll found nothing, and where that was.
  bool is_polling = false;
  int poll_site = no_site;
  Awaited awaited;
  std::optional<int> exit_status;
  /// Its clock when the run ended.
  double time = 0;
};

struct UnreceivedMessage {
  Rank from = 0, to = 0;
  int tag = 0, site = no_site;
};

/// All that a run of a program leaves behind.
struct ProgramLog {
  enum class Ending { finished, deadlock, aborted, error, crashed, timed_out, cannot_load };

  Ending ending = Ending::finished;
  /// The rank that aborted, crashed or met the error.
  Rank culprit = -1;
  /// Of MPI_Abort, or the signal of a crash.
  int code = 0;
  std::string error;
  /// Set if that error is one of MPI's.
  std::optional<MistakeKind> error_kind;
  /// Where in its own code the culprit crashed or ran out of time.
  int last_site = no_site;
  std::vector<RankStatus> ranks;

  /// Its trace has no frames. It is empty after a timeout, and after a crash unless the run is traced.
  Outcome outcome;
  std::vector<CallSite> sites;
  std::vector<Mark> marks;
  std::vector<std::string> phase_names;
  std::vector<UncountedWork> uncounted;
  /// How each collective call that it made was turned into messages.
  std::vector<std::pair<std::string, std::string>> collectives;
  std::vector<FoundMistake> mistakes;
  std::vector<UnreceivedMessage> unreceived;
  /// The sites that could have taken another message.
  std::set<int> races;
  /// Of a trial: who printed each stretch of the output, and where it ends.
  std::vector<std::pair<Rank, std::size_t>> output_ends;
  /// Whether paths were folded as if all ranks that had passed one timer went on to the same next one.
  bool folded_ranks_together = false;
  bool declared_flops = false, polled = false, watched_the_clock = false, used_files = false;
};

/// The library's way in. It runs the program as every rank of the job, and leaves the process fit only to report.
extern "C" void meshmul_host_program(const platforms::Machine& machine, const Job& job, Backend& backend,
                                     const HostedProgram& program, ProgramLog& log);

}  // namespace simulator
