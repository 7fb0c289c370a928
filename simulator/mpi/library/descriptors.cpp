#include "simulator/mpi/library/descriptors.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace simulator::mpi {
namespace {

/// The saved descriptors that the process has now, so that most switches between ranks need no system call.
std::array<int, Descriptors::folder + 1> installed;

int saved_copy_of(int which) {
  const bool is_folder = which == Descriptors::folder;
  const int source = is_folder ? open(".", O_PATH | O_CLOEXEC) : which;
  const int copy = source < 0 ? -1 : fcntl(source, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (is_folder && source >= 0) close(source);
  return installed[which] = copy;
}

}  // namespace

Descriptors Descriptors::of_process() {
  // Every rank may keep files open, where a real one has the limit to itself.
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  Descriptors present;
  for (int which = 0; which <= folder; ++which) present.saved_[which].descriptor = saved_copy_of(which);
  return present;
}

Descriptors Descriptors::without_input() const {
  Descriptors others = *this;
  others.saved_[STDIN_FILENO].descriptor = open("/dev/null", O_RDONLY | O_CLOEXEC);
  return others;
}

void Descriptors::will_change(int which) {
  constexpr int unknown = -2;
  saved_[which].may_change = true;
  installed[which] = unknown;
}

bool Descriptors::save() {
  for (int which = 0; which <= folder; ++which) {
    Saved& saved = saved_[which];
    if (!saved.may_change) continue;
    if (saved.is_own) close(saved.descriptor);
    const int copy = saved_copy_of(which);
    // The next file that it opens takes the place of a closed stream.
    saved = {.descriptor = copy, .may_change = copy < 0, .is_own = copy >= 0};
    if (copy < 0 && errno != EBADF) return false;
  }
  return true;
}

void Descriptors::restore() const {
  for (int which = 0; which <= folder; ++which) {
    const int wanted = saved_[which].descriptor;
    if (std::exchange(installed[which], wanted) == wanted) continue;
    which == folder ? fchdir(wanted) : wanted < 0 ? close(which) : dup2(wanted, which);
  }
}

}  // namespace simulator::mpi
