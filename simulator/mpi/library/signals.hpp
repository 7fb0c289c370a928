#pragma once

#include <ucontext.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

namespace simulator::mpi {

/// Calls `work`, and gives 0 if it returns. If it crashes on any thread, or is still going after `timeout` seconds
/// (unless that is 0), it is abandoned as it stands, and this gives the signal: SIGALRM for the timeout.
int surviving_signals(double timeout, const std::function<void()>& work);

/// For the rest of that work, asks after every 10 ms of it whether it `is_stuck`. If so it ends with SIGVTALRM.
void check_regularly(bool (*is_stuck)(const ucontext_t& context));

/// From now on, when a library calls exit on this thread, as errx does, `instead` is called first with the status.
/// If that never returns, nothing of the process has been destroyed.
void catch_exit(void (*instead)(int status));

/// The return addresses that led to that signal, the innermost first.
std::span<void* const> frames_at_signal();
/// Nothing if it came on another thread.
std::optional<std::intptr_t> stack_pointer_at_signal();

}  // namespace simulator::mpi
