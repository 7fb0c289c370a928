#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "experiments/running/record.hpp"

namespace experiments {

/// Work in a forked process. SimGrid starts only once in a process, and aborts on some input.
/// The child dies with its parent, and its standard error is kept from the user.
class Child {
 public:
  explicit Child(const std::function<Record()>& work);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// Kills a child that is still running.
  ~Child();

  /// For `poll`: when it is readable, call `take_output`.
  int descriptor() const { return answer_pipe_; }
  /// Takes what the child has sent, and says whether that was all.
  bool take_output();

  /// Waits for what `work` returned. An InputError, Meaningless or RunFailure that it threw is thrown again here, and
  /// a crash or lack of memory is a RunFailure.
  Record result();

 private:
  std::string last_words() const;

  pid_t pid_ = 0;
  int answer_pipe_ = -1, error_file_ = -1;
  std::string answer_;
};

/// `meanwhile` is called several times a second until the child is done.
Record in_child(const std::function<Record()>& work, const std::function<void()>& meanwhile = {});

}  // namespace experiments
