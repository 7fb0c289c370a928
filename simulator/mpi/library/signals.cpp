#include "simulator/mpi/library/signals.hpp"

#include <cxxabi.h>
#include <execinfo.h>
#include <pthread.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <utility>

namespace simulator::mpi {
namespace {

constexpr std::array sudden_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM, SIGVTALRM};

sigjmp_buf way_out;
pthread_t working_thread;
std::array<void*, 32> signal_frames;
int signal_frame_count = 0;
std::optional<std::intptr_t> signal_stack_pointer;
bool (*stuck_check)(const ucontext_t&) = nullptr;

std::optional<std::intptr_t> stack_pointer_in([[maybe_unused]] const ucontext_t& context) {
#ifdef __x86_64__
  return context.uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
  return context.uc_mcontext.sp;
#else
  return std::nullopt;
#endif
}

void leave_by_signal(int signal, siginfo_t* /*details*/, void* context) {
  const bool is_working_thread = pthread_equal(pthread_self(), working_thread);
  if (signal == SIGVTALRM && !(is_working_thread && stuck_check && stuck_check(*static_cast<ucontext_t*>(context))))
    return;
  if (signal_frame_count == 0 && is_working_thread)
    signal_stack_pointer = stack_pointer_in(*static_cast<ucontext_t*>(context));
  if (signal_frame_count == 0) signal_frame_count = backtrace(signal_frames.data(), signal_frames.size());
  if (is_working_thread) siglongjmp(way_out, signal);
  pthread_kill(working_thread, signal);
  while (true) pause();
}

void handle_signals() {
  struct sigaction action {};
  action.sa_flags = SA_ONSTACK | SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = leave_by_signal;
  for (const int signal : sudden_signals) sigaction(signal, &action, nullptr);
}

void set_timer(double seconds) {
  const auto microseconds = static_cast<long>(std::ceil(std::min(seconds, 1e8) * 1e6));
  const itimerval timer{{}, {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace

// A timer on the whole process's clock would make that clock coarse, and computation is timed by it.
void check_regularly(bool (*is_stuck)(const ucontext_t& context)) {
  if (std::exchange(stuck_check, is_stuck)) return;
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGVTALRM;
  constexpr timespec period{0, 10'000'000};
  constexpr itimerspec every_period{period, period};
  if (timer_t timer{}; timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0)
    timer_settime(timer, 0, &every_period, nullptr);
}

// exit destroys the thread's variables, and then calls its handlers, the newest first. Only those get the status.
void catch_exit(void (*instead)(int status)) {
  static constexpr auto handler = [](int status, void* function) {
    const auto instead = reinterpret_cast<void (*)(int)>(function);
    catch_exit(instead);
    instead(status);
  };
  abi::__cxa_thread_atexit([](void* function) { on_exit(handler, function); }, reinterpret_cast<void*>(instead),
                           &way_out);
}

std::span<void* const> frames_at_signal() { return std::span(signal_frames).first(signal_frame_count); }

std::optional<std::intptr_t> stack_pointer_at_signal() { return signal_stack_pointer; }

int surviving_signals(double timeout, const std::function<void()>& work) {
  // A rank that overflows its stack leaves the handler no room there.
  static std::array<char, 1 << 16> spare_stack;
  const stack_t spare{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&spare, nullptr);
  working_thread = pthread_self();
  backtrace(signal_frames.data(), 1);  // loads the unwinder, which a handler must not do
  const int signal = sigsetjmp(way_out, 1);
  if (signal == 0) {
    handle_signals();
    set_timer(timeout);
    work();
  }
  set_timer(0);
  for (const int sudden : sudden_signals) std::signal(sudden, sudden == SIGVTALRM ? SIG_IGN : SIG_DFL);
  return signal;
}

}  // namespace simulator::mpi
