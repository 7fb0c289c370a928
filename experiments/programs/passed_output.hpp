#pragma once

#include <thread>

namespace experiments {

/// While it lives, standard output goes out line by line. At its end it finishes an open line, so that what follows
/// begins on a line of its own.
class PassedOutput {
 public:
  PassedOutput();
  PassedOutput(const PassedOutput&) = delete;
  PassedOutput& operator=(const PassedOutput&) = delete;
  ~PassedOutput();

 private:
  int real_output_, end_signal_;
  std::thread copier_;
};

}  // namespace experiments
