#include "experiments/system/watched_build.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "experiments/system/child.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/path_watch.hpp"

namespace experiments {
namespace {

namespace fs = std::filesystem;

enum class Role : char { read = 'r', listed = 'l', written = 'w' };

/// It changes whenever a file is written, even with the same bytes. 0 for anything but a file.
Key stamp_of(const std::string& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return 0;
  return key_of_text(fmt::format("{} {} {} {} {} {} {}", file.st_dev, file.st_ino, file.st_size, file.st_mtim.tv_sec,
                                 file.st_mtim.tv_nsec, file.st_ctim.tv_sec, file.st_ctim.tv_nsec));
}

bool lies_in_any(const fs::path& path, std::initializer_list<const char*> folders) {
  return std::ranges::any_of(folders, [&](const char* folder) { return lies_in(path, folder); });
}

// Tools ask about themselves and about the computer as they start.
bool tells_nothing_new(const fs::path& path) {
  return lies_in_any(path, {"/dev/null", "/proc/self/exe", "/proc/net", "/proc/sys", "/sys"});
}

bool may_differ_unseen(const fs::path& path) {
  std::error_code absent;
  return is_other(path, absent) || lies_in_any(path, {"/proc", "/dev/fd", "/dev/stdin"});
}

bool is_text_that_asks_for_the_time(const std::string& path) {
  std::array<char, 5> start{};
  std::ifstream(path).read(start.data(), 4);
  const std::string_view magic = start.data();
  return !magic.empty() && magic != "\177ELF" && magic != "!<ar" && asks_for_the_time(read_bytes(path));
}

/// In the watcher's process: notes each path outside the build's own folder, as it is before its first use.
class PathLog {
 public:
  PathLog(fs::path file, fs::path own_folder) : file_(std::move(file)), own_folder_(std::move(own_folder)) {}

  void note(const fs::path& used, PathUse use) {
    const Role role = use == PathUse::lists                               ? Role::listed
                      : use == PathUse::reads || use == PathUse::resolves ? Role::read
                                                                          : Role::written;
    if (!seen_.emplace(used.native(), role).second) return;
    const fs::path normal = used.lexically_normal();
    if (lies_in(normal, own_folder_) || tells_nothing_new(normal)) return;
    const std::string path = lies_in(used, own_folder_) ? normal : used;  // it must outlast that folder
    if (!log_.is_open()) log_.open(file_);
    log_ << state_of_path(path, role == Role::listed) << ' ' << stamp_of(path) << ' ' << static_cast<char>(role) << path
         << '\0' << std::flush;
    if (std::error_code ignored; !log_) remove(file_, ignored);  // a part of the list is worse than none
  }

 private:
  fs::path file_, own_folder_;
  std::ofstream log_;
  std::set<std::pair<std::string, Role>> seen_;
};

// What the build writes on the side, such as a map of the linker, must stay as it was left.
std::optional<std::vector<BuildInput>> inputs_in(const fs::path& log_file, const fs::path& source) {
  std::ifstream log(log_file);
  std::vector<BuildInput> inputs;
  bool saw_source = false;
  Key state = 0, stamp = 0;
  char letter = 0;
  for (std::string path; log >> state >> stamp >> letter && std::getline(log, path, '\0');) {
    const auto role = static_cast<Role>(letter);
    const BuildInput& input =
        inputs.emplace_back(BuildInput{path, role == Role::listed, state_of_path(path, role == Role::listed)});
    if (may_differ_unseen(fs::path(path).lexically_normal())) return std::nullopt;
    if (role == Role::written) continue;
    if (input.state != state || stamp_of(path) != stamp) return std::nullopt;
    if (stamp != 0 && is_text_that_asks_for_the_time(path)) return std::nullopt;
    std::error_code absent;
    saw_source = saw_source || equivalent(path, source, absent);
  }
  return saw_source ? std::optional(std::move(inputs)) : std::nullopt;
}

}  // namespace

// The compiler and the libraries are too large to read each time. No write leaves a file's stamp as it was, except one
// in the same tick of the file system's clock as the last.
Key state_of_path(const std::string& path, bool is_listed) {
  constexpr off_t large_bytes = 1 << 20;
  constexpr time_t longest_tick = 2;
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return 0;
  std::error_code gone;
  const std::string target = S_ISLNK(status.st_mode) ? fs::read_symlink(path, gone) : "";
  if (!target.empty() && stat(path.c_str(), &status) != 0) return key_of_text(target);
  const bool goes_by_stamp = status.st_size > large_bytes && std::time(nullptr) - status.st_ctime > longest_tick;
  const Key contents = is_listed ? path_key(path + "/") : goes_by_stamp ? stamp_of(path) : contents_key(path);
  return key_of_text(fmt::format("{} {} {}", status.st_mode, contents, target));
}

WatchedBuild watch_build(const fs::path& source, const std::function<Build()>& make) {
  const ScratchFolder scratch;
  const fs::path own_folder = real_path(scratch.path()), log_file = own_folder / "paths";
  const Json answer = unpacked(in_child([&] {
    setenv("TMPDIR", own_folder.c_str(), 1);
    PathLog log(log_file, own_folder);
    std::optional<PathWatch> watch;
    try {
      watch.emplace([&](const fs::path& path, PathUse use) { log.note(path, use); },
                    [&] {
                      std::error_code ignored;
                      remove_all(own_folder, ignored);
                    },
                    true);
    } catch (const platforms::RunFailure&) {
      watch.reset();  // there is then no log
    }
    const auto [program, errors] = make();
    return packed(Json::array({program, errors}));
  }));
  WatchedBuild watched{{answer.at(0), answer.at(1)}};
  if (!watched.build.program.empty() && watched.build.errors.empty()) watched.inputs = inputs_in(log_file, source);
  return watched;
}

bool asks_for_the_time(std::string_view text) {
  return std::ranges::any_of(std::array{"__DATE__", "__TIME__", "__TIMESTAMP__"},
                             [&](const char* macro) { return text.find(macro) != std::string_view::npos; });
}

}  // namespace experiments
