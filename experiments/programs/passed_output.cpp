#include "experiments/programs/passed_output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>

#include "experiments/system/subprocess.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

/// Waits for output, and says whether there is some. The pipe may never close, since a program may have duplicated it.
bool has_output(int from, int end_signal) {
  std::array<pollfd, 2> either{{{from, POLLIN, 0}, {end_signal, POLLIN, 0}}};
  poll(either.data(), either.size(), -1);
  return poll(either.data(), 1, 0) > 0;
}

void copy_and_end_line(int from, int to, int end_signal) {
  sigset_t all{};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::array<char, 65536> output;
  char last = '\n';
  for (ssize_t count = 0; has_output(from, end_signal) && (count = read(from, output.data(), output.size())) > 0;
       last = output[count - 1])
    write_fully(to, {output.data(), static_cast<std::size_t>(count)});
  if (last != '\n') write_fully(to, "\n");
  close(from);
}

}  // namespace

PassedOutput::PassedOutput()
    : real_output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)), end_signal_(eventfd(0, EFD_CLOEXEC)) {
  std::array<int, 2> ends{};
  if (end_signal_ < 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
    throw platforms::RunFailure("cannot make a pipe: {}", std::strerror(errno));
  dup2(ends[1], STDOUT_FILENO);
  close(ends[1]);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  copier_ = std::thread(copy_and_end_line, ends[0], real_output_, end_signal_);
}

PassedOutput::~PassedOutput() {
  std::cout.flush();
  std::fflush(nullptr);
  dup2(real_output_, STDOUT_FILENO);
  eventfd_write(end_signal_, 1);
  copier_.join();
  close(end_signal_);
  close(real_output_);
}

}  // namespace experiments
