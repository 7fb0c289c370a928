// The ranks share one process. These stand in for the C library, so that each has a process and a clock of its own.
#include <getopt.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/times.h>

#include <cmath>
#include <cstring>
#include <filesystem>

#include "simulator/mpi/calls/entry.hpp"
#include "simulator/mpi/calls/host_function.hpp"

namespace simulator::mpi {
namespace {

constexpr std::int64_t nanoseconds_per_second = 1'000'000'000;

std::int64_t clock_nanoseconds(std::string_view call, const void* caller) {
  return std::llround(read_clock(call, caller, Mark::Kind::other_clock) * nanoseconds_per_second);
}

int give_time(std::string_view call, const void* caller, timespec* time) {
  const std::int64_t now = clock_nanoseconds(call, caller);
  *time = {now / nanoseconds_per_second, now % nanoseconds_per_second};
  return 0;
}

int give_time(std::string_view call, const void* caller, timeval* time) {
  const std::int64_t now = clock_nanoseconds(call, caller);
  *time = {now / nanoseconds_per_second, now % nanoseconds_per_second / 1000};
  return 0;
}

double seconds_in(const timespec& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

int sleep_for(std::string_view call, const void* caller, double seconds) {
  const CallGuard guard(call, caller);
  if (guard.is_outermost()) self().pause(seconds);
  return 0;
}

void will_redirect(int descriptor) {
  if (descriptor >= 0 && descriptor <= STDERR_FILENO) self().descriptors.will_change(descriptor);
}

void will_change_folder() { self().descriptors.will_change(Descriptors::folder); }

// The C library changes the list in place, or else moves it to memory that it will use again for another rank.
template <class Change>
int change_environment(const Change& change) {
  self().libc.copy_environment();
  const int result = change();
  self().libc.copy_environment();
  return result;
}

template <class Number, class Generator, class... State>
Number drawn(Generator generator, State*... state) {
  Number value = 0;
  generator(state..., &value);
  return value;
}

/// Its first word, before the state, holds the generator's type.
char* random_table() { return reinterpret_cast<char*>(self().libc.generators().additive.state - 1); }

/// Beyond any real process, so that a signal sent to it reaches nobody.
pid_t rank_pid() { return (1 << 22) + 1 + self().rank; }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)
extern "C" {

int __cxa_thread_atexit_impl(void (*destructor)(void*), void* object, void* library);

void exit(int status) noexcept { self().exit(status); }
void _exit(int status) { self().exit(status); }
void _Exit(int status) noexcept { self().exit(status); }
void quick_exit(int status) noexcept { self().exit(status); }
// The ranks share a thread, which outlives them.
int add_thread_destructor(void (*destructor)(void*), void* object, void* library) asm("__cxa_thread_atexit");
int add_thread_destructor(void (*destructor)(void*), void* object, void* library) {
  if (!world().is_main_thread()) return __cxa_thread_atexit_impl(destructor, object, library);
  self().program().add_destructor(destructor, object, true);
  return 0;
}
// The C library would search the destructors of all ranks for those of each.
int add_destructor(void (*destructor)(void*), void* object, void* library) asm("__cxa_atexit");
int add_destructor(void (*destructor)(void*), void* object, void* library) {
  static const auto of_the_host = reinterpret_cast<decltype(&add_destructor)>(dlsym(RTLD_DEFAULT, "__cxa_atexit"));
  if (!the_world || !world().is_main_thread() || !self().holds(address_of(library)))
    return of_the_host(destructor, object, library);
  self().program().add_destructor(destructor, object, false);
  return 0;
}
void run_destructors(void* library) asm("__cxa_finalize");
void run_destructors(void* library) {
  if (the_world && self().holds(address_of(library))) self().program().run_destructors();
}
pid_t getpid() noexcept { return rank_pid(); }
int gethostname(char* name, std::size_t room) noexcept {
  if (room > 0) give_text(world().program.nodes[self().rank], name, room);
  return 0;
}

std::FILE* freopen(const char* path, const char* mode, std::FILE* stream) {
  will_redirect(fileno(stream));
  return OF_THE_HOST(freopen)(path, mode, stream);
}
[[gnu::alias("freopen")]] std::FILE* freopen64(const char* path, const char* mode, std::FILE* stream);
// Programs go on printing to a standard stream that they have closed, so it must not be freed.
int fclose(std::FILE* stream) {
  will_redirect(fileno(stream));
  if (!self().libc.is_standard(stream)) return OF_THE_HOST(fclose)(stream);
  return OF_THE_HOST(freopen)("/dev/null", "r+", stream) ? 0 : EOF;
}
int close(int descriptor) { return will_redirect(descriptor), OF_THE_HOST(close)(descriptor); }
int dup2(int from, int to) noexcept { return will_redirect(to), OF_THE_HOST(dup2)(from, to); }
int dup3(int from, int to, int flags) noexcept { return will_redirect(to), OF_THE_HOST(dup3)(from, to, flags); }
// The real one would give the streams buffers that all ranks share.
bool sync_with_stdio(bool) asm("_ZNSt8ios_base15sync_with_stdioEb");
bool sync_with_stdio(bool) { return true; }

int chdir(const char* path) noexcept { return will_change_folder(), OF_THE_HOST(chdir)(path); }
int fchdir(int folder) noexcept { return will_change_folder(), OF_THE_HOST(fchdir)(folder); }
void try_current_path(const std::filesystem::path& path,
                      std::error_code& error) asm("_ZNSt10filesystem12current_pathERKNS_7__cxx114pathERSt10error_code");
void try_current_path(const std::filesystem::path& path, std::error_code& error) {
  will_change_folder();
  error.assign(OF_THE_HOST(chdir)(path.c_str()) == 0 ? 0 : errno, std::generic_category());
}
void set_current_path(const std::filesystem::path& path) asm("_ZNSt10filesystem12current_pathERKNS_7__cxx114pathE");
void set_current_path(const std::filesystem::path& path) {
  will_change_folder();
  if (OF_THE_HOST(chdir)(path.c_str()) != 0)
    throw std::filesystem::filesystem_error("cannot set current path", {errno, std::generic_category()});
}

int setenv(const char* name, const char* value, int replaces) noexcept {
  return change_environment([&] { return OF_THE_HOST(setenv)(name, value, replaces); });
}
int putenv(char* text) noexcept {
  return change_environment([&] { return OF_THE_HOST(putenv)(text); });
}
int unsetenv(const char* name) noexcept {
  return change_environment([&] { return OF_THE_HOST(unsetenv)(name); });
}

char* strtok(char* text, const char* separators) noexcept {
  return strtok_r(text, separators, &self().libc.rest_of_tokens);
}

long random() noexcept { return drawn<std::int32_t>(random_r, &self().libc.generators().additive); }
void srandom(unsigned seed) noexcept { srandom_r(seed, &self().libc.generators().additive); }
char* initstate(unsigned seed, char* table, std::size_t size) noexcept {
  char* const previous = random_table();
  return initstate_r(seed, table, size, &self().libc.generators().additive) == 0 ? previous : nullptr;
}
char* setstate(char* table) noexcept {
  char* const previous = random_table();
  return setstate_r(table, &self().libc.generators().additive) == 0 ? previous : nullptr;
}
int rand() noexcept { return drawn<std::int32_t>(random_r, &self().libc.generators().additive); }
void srand(unsigned seed) noexcept { srandom_r(seed, &self().libc.generators().additive); }
double drand48() noexcept { return drawn<double>(drand48_r, &self().libc.generators().congruential); }
long lrand48() noexcept { return drawn<long>(lrand48_r, &self().libc.generators().congruential); }
long mrand48() noexcept { return drawn<long>(mrand48_r, &self().libc.generators().congruential); }
void srand48(long seed) noexcept { srand48_r(seed, &self().libc.generators().congruential); }
unsigned short* seed48(unsigned short* seed) noexcept {
  seed48_r(seed, &self().libc.generators().congruential);
  return self().libc.generators().congruential.__old_x;
}
void lcong48(unsigned short* parameters) noexcept { lcong48_r(parameters, &self().libc.generators().congruential); }
double erand48(unsigned short* state) noexcept {
  return drawn<double>(erand48_r, state, &self().libc.generators().congruential);
}
long nrand48(unsigned short* state) noexcept {
  return drawn<long>(nrand48_r, state, &self().libc.generators().congruential);
}
long jrand48(unsigned short* state) noexcept {
  return drawn<long>(jrand48_r, state, &self().libc.generators().congruential);
}

// Every clock starts at 0 with the run.
int clock_gettime(clockid_t, timespec* time) noexcept { return give_time("clock_gettime", CALLER, time); }
int timespec_get(timespec* time, int base) noexcept { return give_time("timespec_get", CALLER, time) + base; }
int gettimeofday(timeval* time, void*) noexcept { return give_time("gettimeofday", CALLER, time); }
clock_t clock() noexcept { return clock_nanoseconds("clock", CALLER) / (nanoseconds_per_second / CLOCKS_PER_SEC); }
// As for `clock`, a rank uses its processor even while it waits. Other resources are shared, and are given as 0.
int getrusage(int who, rusage* usage) noexcept {
  *usage = {};
  return who == RUSAGE_CHILDREN ? 0 : give_time("getrusage", CALLER, &usage->ru_utime);
}
clock_t times(tms* usage) noexcept {
  const clock_t ticks = clock_nanoseconds("times", CALLER) / (nanoseconds_per_second / sysconf(_SC_CLK_TCK));
  if (usage) *usage = {.tms_utime = ticks};
  return ticks;
}
double omp_get_wtime() { return read_clock("omp_get_wtime", CALLER, Mark::Kind::other_clock); }
// It seeds generators more often than it times anything, so it leaves no mark.
time_t time(time_t* out) noexcept {
  const auto now = static_cast<time_t>(read_clock("time", CALLER, std::nullopt));
  return out ? *out = now : now;
}
std::int64_t steady_clock_now() asm("_ZNSt6chrono3_V212steady_clock3nowEv");
std::int64_t steady_clock_now() { return clock_nanoseconds("std::chrono", CALLER); }
std::int64_t system_clock_now() asm("_ZNSt6chrono3_V212system_clock3nowEv");
std::int64_t system_clock_now() { return clock_nanoseconds("std::chrono", CALLER); }

// A loop that waits for another rank may call nothing else. A library's loop waits for a thread.
int sched_yield() noexcept {
  if (!world().is_main_thread() || self().offset_of(CALLER) == 0) return OF_THE_HOST(sched_yield)();
  read_clock("sched_yield", CALLER, std::nullopt);
  return 0;
}
unsigned sleep(unsigned seconds) { return sleep_for("sleep", CALLER, seconds); }
int usleep(useconds_t microseconds) { return sleep_for("usleep", CALLER, microseconds / 1e6); }
int nanosleep(const timespec* time, timespec*) { return sleep_for("nanosleep", CALLER, seconds_in(*time)); }
int clock_nanosleep(clockid_t, int flags, const timespec* time, timespec*) {
  return sleep_for("clock_nanosleep", CALLER, seconds_in(*time) - (flags & TIMER_ABSTIME ? world().run.now() : 0));
}

// smpicc gives the same calls these names.
void smpi_exit(int status) { self().exit(status); }
pid_t smpi_getpid() { return rank_pid(); }
int smpi_clock_gettime(clockid_t, timespec* time) { return give_time("clock_gettime", CALLER, time); }
int smpi_gettimeofday(timeval* time, struct timezone*) { return give_time("gettimeofday", CALLER, time); }
unsigned smpi_sleep(unsigned seconds) { return sleep_for("sleep", CALLER, seconds); }
int smpi_usleep(useconds_t microseconds) { return sleep_for("usleep", CALLER, microseconds / 1e6); }
int smpi_nanosleep(const timespec* time, timespec*) { return sleep_for("nanosleep", CALLER, seconds_in(*time)); }
int smpi_getopt(int count, char* const* words, const char* unexpected) { return getopt(count, words, unexpected); }
int smpi_getopt_long(int count, char* const* words, const char* unexpected, const option* options, int* index) {
  return getopt_long(count, words, unexpected, options, index);
}
int smpi_getopt_long_only(int count, char* const* words, const char* unexpected, const option* options, int* index) {
  return getopt_long_only(count, words, unexpected, options, index);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)

}  // namespace simulator::mpi
