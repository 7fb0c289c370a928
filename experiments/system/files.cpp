#include "experiments/system/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <optional>

#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

namespace fs = std::filesystem;

// A pipe or a device, such as /dev/stdout, is written into and never replaced.
bool is_stream(const fs::path& file) {
  std::error_code absent;
  return fs::is_other(file, absent) || file == "/dev/stdout";
}

void write_stream(const fs::path& target, std::ios::openmode mode, const fs::path& name,
                  const std::function<void(std::ostream&)>& write) {
  std::ofstream out(target, mode);
  if (out) write(out);
  if (out) out.close();
  if (!out) throw platforms::RunFailure("cannot write {}: {}", name.string(), std::strerror(errno));
}

// The same for all names of a file, links among them. A device or a pipe loses nothing, and has none.
std::optional<std::string> identity_of(const std::filesystem::path& file) {
  struct stat status {};
  std::error_code unreachable;
  if (stat(file.c_str(), &status) != 0) return weakly_canonical(absolute(file, unreachable), unreachable).string();
  if (!S_ISREG(status.st_mode) || file == "/dev/stdout") return std::nullopt;
  return fmt::format("{}:{}", status.st_dev, status.st_ino);
}

}  // namespace

void check_can_write(const fs::path& file) {
  if (is_stream(file)) return;
  const auto refusal = [&](std::string_view why) {
    return platforms::InputError("cannot write {}: {}", file.string(), why);
  };
  std::error_code absent;
  if (file.empty() || fs::is_directory(file, absent)) throw refusal("it is a folder; name a file");
  const fs::path folder = fs::absolute(file).parent_path();
  if (!fs::is_directory(folder, absent)) throw refusal("its folder does not exist");
  if (access(folder.c_str(), W_OK) != 0 || (access(file.c_str(), W_OK) != 0 && errno != ENOENT))
    throw refusal(std::strerror(errno));
}

void write_whole_file(const fs::path& file, const std::function<void(std::ostream&)>& write) {
  if (is_stream(file)) return write_stream(file, std::ios::app, file, write);
  const fs::path target = fs::weakly_canonical(file);
  const fs::path draft = target.parent_path() / fmt::format(".meshmul-{}.partial", getpid());
  try {
    write_stream(draft, std::ios::binary, file, write);
    fs::rename(draft, target);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

void remove_partial_files(const fs::path& folder) {
  std::error_code unreadable;
  for (const fs::path& file : fs::directory_iterator(folder, unreadable))
    if (pid_t writer = 0;
        file.extension() == ".partial" && std::sscanf(file.stem().c_str(), ".meshmul-%d", &writer) == 1)
      if (kill(writer, 0) != 0 && errno == ESRCH) unlink(file.c_str());
}

void FilesInUse::reads(const std::filesystem::path& file, const std::string& what) { add(file, {what, false}); }
void FilesInUse::writes(const std::filesystem::path& file, const std::string& what) { add(file, {what, true}); }

void FilesInUse::add(const std::filesystem::path& file, const Use& use) {
  const auto identity = identity_of(file);
  if (!identity) return;
  const auto [place, is_new] = uses_.emplace(*identity, use);
  const Use& earlier = place->second;
  if (is_new || (!use.is_written && !earlier.is_written)) return;
  if (use.is_written && use.what == earlier.what)
    throw platforms::InputError("several points would write {} {}; give each its own in \"cases\", or use run",
                                use.what, file.string());
  throw platforms::InputError("{} would overwrite {}, which is also {}; name another file",
                              (use.is_written ? use : earlier).what, file.string(),
                              (use.is_written ? earlier : use).what);
}

}  // namespace experiments
