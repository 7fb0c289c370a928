#include "experiments/running/private_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"

namespace experiments {
namespace {

namespace fs = std::filesystem;

bool is_the_systems(const fs::path& path) {
  static const std::vector<fs::path> folders{
      "/proc", "/sys",   "/dev",     "/run",     "/etc",       "/bin",
      "/lib",  "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", resource_folder("mpi").parent_path()};
  return std::ranges::any_of(folders, [&](const fs::path& folder) { return lies_in(path, folder); });
}

fs::path in_normal_form(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

void remove_links_and_empty_folders(const fs::path& path) {
  std::error_code kept;
  if (is_directory(symlink_status(path, kept)))
    for (const fs::path& entry : list_folder(path)) remove_links_and_empty_folders(entry);
  if (!is_regular_file(symlink_status(path, kept))) remove(path, kept);
}

}  // namespace

PrivateFolder::PrivateFolder(const fs::path& home, const fs::path& turns)
    : home_(canonical(home)), turns_(absolute(turns)) {
  setenv("TMPDIR", temporary_.path().c_str(), 1);
  write_bytes(log_, "");
  try {
    watch_.emplace([this](const fs::path& path, PathUse use) { before_use(in_normal_form(path), use); },
                   [this] {
                     std::error_code ignored;
                     remove_all(temporary_.path(), ignored);
                   });
  } catch (const platforms::RunFailure& unwatched) {
    throw platforms::RunFailure("{}; with --no-own-folder the runs take turns in your folder", unwatched.what());
  }
}

fs::path PrivateFolder::make_working_folder() const {
  create_directories(mirrored(start_));
  return mirrored(start_);
}

void PrivateFolder::before_use(const fs::path& path, PathUse use) {
  std::error_code absent;
  if (!exists(log_, absent)) return;
  if (lies_in(path, root_)) {
    const fs::path real = ("/" / path.lexically_relative(root_)).lexically_normal();
    if (use == PathUse::lists || !lies_in(start_, real)) note_read(real, real.lexically_relative(start_), use);
    if (use == PathUse::replaces && !is_directory(real, absent)) {
      bring_in(real.parent_path(), false);
      brought_in_.insert(real);
      if (is_symlink(path, absent)) remove(path, absent);
    } else {
      bring_in(real, use == PathUse::changes);
    }
    if (use == PathUse::lists)
      for (const auto& entry : fs::directory_iterator(real, absent)) bring_in(entry, false);
  } else if (!lies_in(path, home_) && !lies_in(path, temporary_.path()) && !is_the_systems(path)) {
    if (use != PathUse::reads && use != PathUse::lists && !is_directory(path, absent)) wait_for_turn();
    note_read(path, path, use);
  }
}

// A link costs nothing, however large the file. It becomes a copy before the program can write through it.
void PrivateFolder::bring_in(const fs::path& real, bool as_copy) {
  const fs::path own = mirrored(real);
  std::error_code absent;
  if (brought_in_.insert(real).second && real.has_relative_path()) {
    bring_in(real.parent_path(), false);
    if (is_directory(real, absent))
      create_directory(own, absent);
    else if (exists(real, absent))
      create_symlink(real, own, absent);
  }
  if (!as_copy || !is_symlink(own, absent) || !is_regular_file(own, absent)) return;
  const fs::path original = canonical(own, absent);
  remove(own, absent);
  copy_file(original, own, absent);
}

// What a run has made or deleted itself is no input, whatever was there before.
void PrivateFolder::note_read(const fs::path& real, const fs::path& name, PathUse use) {
  const fs::path end = use == PathUse::lists ? "/" : "";
  if (!noted_.insert(real.string() + end.string()).second || use == PathUse::replaces || use == PathUse::removes)
    return;
  std::ofstream(log_, std::ios::app) << path_key(real.string() + end.string()) << ' ' << name.string() << end.string()
                                     << '\0';
}

void PrivateFolder::wait_for_turn() {
  if (std::exchange(has_turn_, true)) return;
  const int lock = open(turns_.c_str(), O_RDWR | O_CREAT, 0666);
  // A run that has been killed cannot end while its watcher waits.
  for (const pid_t run = getppid(); flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK && getppid() == run;)
    usleep(5000);
}

FilesRead PrivateFolder::finish() const {
  FilesRead files;
  std::istringstream log(read_bytes(log_));
  Key key = 0;
  for (std::string name; log >> key && log.ignore() && std::getline(log, name, '\0');) files.emplace_back(name, key);
  remove(log_);

  remove_links_and_empty_folders(root_);
  std::error_code wrote_nothing;
  rename(mirrored(start_), home_ / "files", wrote_nothing);
  remove_links_and_empty_folders(root_);
  return files;
}

}  // namespace experiments
