#pragma once

#include <sys/types.h>

#include <functional>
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
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// Kills a child that is still running.
  ~Child();

  void kill();
  pid_t process() const { return pid_; }
  /// For `poll`: when it is readable, call `take_output`.
  int descriptor() const { return answer_pipe_; }
  /// Takes what the child has sent, and says whether that was all.
  bool take_output();
  /// Waits for what `work` returned. An InputError, UnsupportedSetting or RunFailure that it threw is thrown again
  /// here, and a crash or lack of memory is a RunFailure. `meanwhile` is called several times a second.
  std::string answer(const std::function<void()>& meanwhile = {});

 private:
  [[noreturn]] void report_crash(int status) const;

  MemoryFile errors_;
  pid_t pid_ = 0;
  int answer_pipe_ = -1;
  std::string answer_;
};

/// What `work` returned or threw, as bytes for another process. `value_of_answer` returns or throws the same there.
std::string answer_of(const std::function<std::string()>& work);
std::string value_of_answer(std::string answer);

inline std::string in_child(const std::function<std::string()>& work) { return Child(work).answer(); }

}  // namespace experiments
