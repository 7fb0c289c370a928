#include "experiments/sweeps/claim.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "experiments/sweeps/identity.hpp"
#include "experiments/sweeps/mark_files.hpp"
#include "experiments/sweeps/run_folder.hpp"
#include "experiments/system/files.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::InputError;

// Even `overwrite` deletes only what a sweep made.
void check_may_write(const ResultsPaths& paths, const Json& about, bool overwrite) {
  if (!exists(paths.about())) {
    for (const auto& file : {paths.records(), paths.csv(), paths.report()})
      if (exists(file))
        throw InputError("{} was not written by a sweep in this folder; move it, or choose another folder with --out",
                         file.string());
  } else if (!overwrite) {
    const Json earlier = read_about(paths);
    if (!is_same_experiment(earlier, about))
      throw InputError(
          "{} holds the results of another experiment ({}); choose another folder with --out, or add --overwrite",
          paths.folder.string(), experiment_name(earlier));
  }
}

/// Unlike `flock`, this lock works on a cluster's shared folders, and children do not inherit it.
int locked_descriptor(const ResultsPaths& paths) {
  std::error_code error;
  create_directories(paths.state(), error);
  const int descriptor = open(paths.lock().c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor >= 0 && lockf(descriptor, F_TLOCK, 0) == 0) return descriptor;
  if (descriptor >= 0 && (errno == EAGAIN || errno == EACCES))
    throw InputError("another sweep is writing into {}; wait for it, or choose another folder with --out",
                     paths.folder.string());
  throw InputError("cannot write into {}: {}; choose another folder with --out", paths.folder.string(),
                   error ? error.message() : std::strerror(errno));
}

}  // namespace

FolderClaim::FolderClaim(const ResultsPaths& paths, const Json& about, bool overwrite) {
  // Once before the lock, so that a stranger's folder is left as it is.
  if (!exists(paths.lock())) check_may_write(paths, about, overwrite);
  lock_ = locked_descriptor(paths);
  check_may_write(paths, about, overwrite);
  if (overwrite) {
    for (const auto& file : {paths.records(), paths.csv(), paths.report(), paths.journal()}) remove(file);
    remove_marks(paths);
    remove_all(paths.slurm());
    remove_run_folders(paths.runs());
  }
  write_whole_file(paths.about(), [&](std::ostream& out) { out << json_line(about) << '\n'; });
}

FolderClaim::~FolderClaim() { close(lock_); }

}  // namespace experiments
