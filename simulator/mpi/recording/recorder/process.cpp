// A rank's start and end, its clocks and sleeps, the calls of meshmul.h, and the calls that cannot be timed.
#include <link.h>
#include <unistd.h>

#include <cstring>
#include <ctime>
#include <fstream>

#include "simulator/mpi/recording/recorder/wrapping.hpp"

namespace simulator::recording {
namespace {

// MPICH's handles are numbers where Open MPI's are pointers, so no call of such a program could be understood.
void refuse_mpich() {
  const auto is_mpich = [](dl_phdr_info* library, std::size_t /*size*/, void* /*context*/) -> int {
    return std::strstr(library->dlpi_name, "/libmpich") || std::strstr(library->dlpi_name, "/libmpi.so.12");
  };
  const char* const folder = std::getenv(folder_variable);
  if (!folder || dl_iterate_phdr(is_mpich, nullptr) == 0) return;
  std::ofstream(std::string(folder) + "/" + mpich_file).close();
  std::_Exit(0);
}

void on_init(Call& call) {
  refuse_mpich();
  if (!call.forward()) return;
  journal().rank = rank_in(MPI_COMM_WORLD);
  MPI_Comm parent = MPI_COMM_NULL;
  MPI_Comm_get_parent(&parent);
  if (parent != MPI_COMM_NULL) journal().rank = -1;  // spawned, so it is none of the ranks
  call.note({}, "Init");
}

void on_finalize(Call& call) {
  call.note({});
  journal().is_finalized = true;
}

void on_control(Call& call, int level) { call.note({static_cast<double>(level)}); }
void on_untimed(Call& call) { call.note_untimed(); }

// A preloaded library starts after all others, and before the program.
bool program_has_started = false;
[[gnu::constructor]] void start_program() { program_has_started = true; }

/// For calls other than MPI's. Sleeps in Open MPI's own threads, or in a network driver as it loads, are not the
/// program's.
template <class Work>
auto noting(std::string_view name, const Numbers& numbers, Work work) {
  if (!program_has_started || CallGuard::is_active() || gettid() != getpid()) return work();
  const CallGuard guard;
  {
    const std::scoped_lock lock(journal().mutex);
    journal().add(name, numbers);
  }
  return work();
}

double seconds_in(const timespec& time) {
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

template <class Function>
Function* next_named(const char* name, Function* /*ours*/) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

RECORD(Init, on_init)
RECORD(Init_thread, on_init)
RECORD(Finalize, on_finalize)
RECORD(Pcontrol, on_control)

#define UNTIMED(name) RECORD(name, on_untimed)
#define UNTIMED_TRANSFERS(verb)        \
  UNTIMED(File_##verb)                 \
  UNTIMED(File_##verb##_at)            \
  UNTIMED(File_##verb##_all)           \
  UNTIMED(File_##verb##_at_all)        \
  UNTIMED(File_##verb##_shared)        \
  UNTIMED(File_##verb##_ordered)       \
  UNTIMED(File_i##verb)                \
  UNTIMED(File_i##verb##_at)           \
  UNTIMED(File_i##verb##_all)          \
  UNTIMED(File_i##verb##_at_all)       \
  UNTIMED(File_i##verb##_shared)       \
  UNTIMED(File_##verb##_all_begin)     \
  UNTIMED(File_##verb##_all_end)       \
  UNTIMED(File_##verb##_at_all_begin)  \
  UNTIMED(File_##verb##_at_all_end)    \
  UNTIMED(File_##verb##_ordered_begin) \
  UNTIMED(File_##verb##_ordered_end)
UNTIMED_TRANSFERS(read)
UNTIMED_TRANSFERS(write)
UNTIMED(File_open)
UNTIMED(File_close)
UNTIMED(File_set_view)
UNTIMED(File_set_size)
UNTIMED(File_set_info)
UNTIMED(File_set_atomicity)
UNTIMED(File_preallocate)
UNTIMED(File_seek_shared)
UNTIMED(File_sync)
UNTIMED(Intercomm_create)
UNTIMED(Intercomm_merge)
UNTIMED(Comm_spawn)
UNTIMED(Comm_spawn_multiple)
UNTIMED(Comm_accept)
UNTIMED(Comm_connect)
UNTIMED(Comm_join)
UNTIMED(Grequest_start)

// Of MPI 4, in Open MPI 5. Its persistent collectives are named by their MPI_Start.
UNTIMED(Isendrecv)
UNTIMED(Isendrecv_replace)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" {

double PMPI_Wtime() {
  static auto* const real = next_named(__func__, PMPI_Wtime);
  return noting("Wtime", {}, real);
}
double MPI_Wtime() { return PMPI_Wtime(); }

void meshmul_record_flops(double flops) {
  noting("flops", {flops}, [] {});
}

void meshmul_record_phase(const char* name) {
  const std::scoped_lock lock(journal().mutex);
  noting("phase", {journal().number_of_name(name ? name : "")}, [] {});
}

unsigned sleep(unsigned seconds) {
  return noting("sleep", {static_cast<double>(seconds)}, [&] { return next_named("sleep", sleep)(seconds); });
}

int usleep(useconds_t microseconds) {
  return noting("sleep", {1e-6 * microseconds}, [&] { return next_named("usleep", usleep)(microseconds); });
}

int nanosleep(const timespec* time, timespec* left) {
  return noting("sleep", {seconds_in(*time)}, [&] { return next_named("nanosleep", nanosleep)(time, left); });
}

int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  timespec start{};
  if (flags & TIMER_ABSTIME) clock_gettime(clock, &start);
  return noting("sleep", {std::max(seconds_in(*time) - seconds_in(start), 0.)},
                [&] { return next_named("clock_nanosleep", clock_nanosleep)(clock, flags, time, left); });
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace simulator::recording
