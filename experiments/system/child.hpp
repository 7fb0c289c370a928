#pragma once

#include <sys/mman.h>
#include <sys/types.h>

#include <functional>
#include <memory>
#include <new>
#include <string>

#include "experiments/system/subprocess.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {

class Crash : public platforms::RunFailure {
 public:
  using RunFailure::RunFailure;
};

/// Work in a forked process. SimGrid starts only once in a process, and aborts on some input.
/// The child dies with its parent. Its standard error is kept from the user, unless `shares_errors`.
class Child {
 public:
  explicit Child(const std::function<std::string()>& work, bool shares_errors = false);

  PipedProcess& process() { return process_; }
  /// When the process has output: takes it, and says whether that was all.
  bool take_output() { return !process_.read_into(answer_); }

  /// Waits for what `work` returned. An InputError, UnsupportedSetting or RunFailure that it threw is thrown again
  /// here, and a crash or lack of memory is a RunFailure. `meanwhile` is called several times a second.
  std::string answer(const std::function<void()>& meanwhile = {});

 private:
  [[noreturn]] void report_crash(int status) const;

  MemoryFile errors_;
  PipedProcess process_;
  std::string answer_;
};

/// What `work` returned or threw, as bytes for another process. `value_of_answer` returns or throws the same there.
std::string answer_of(const std::function<std::string()>& work);
std::string value_of_answer(std::string answer);

inline std::string in_child(const std::function<std::string()>& work) { return Child(work).answer(); }

/// Zeroed values that child processes started later share with this one.
template <class Type>
std::shared_ptr<Type> shared_with_children(std::size_t count = 1) {
  const std::size_t bytes = count * sizeof(Type);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<Type*>(memory), [bytes](Type* start) { munmap(start, bytes); }};
}

}  // namespace experiments
