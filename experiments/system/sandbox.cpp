#include "experiments/system/sandbox.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "experiments/system/build_cache.hpp"
#include "experiments/system/child.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/syscall_broker.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using Paths = std::vector<std::filesystem::path>;

constexpr std::array system_paths{
    "/bin", "/sbin", "/lib", "/lib64", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec",
    "/usr/include", "/usr/share", "/usr/local/bin", "/usr/local/lib", "/usr/local/include", "/usr/local/share",
    // Not all of /etc, where root could read the passwords.
    "/etc/ld.so.cache", "/etc/openmpi", "/etc/prrte", "/etc/pmix", "/etc/passwd", "/etc/group", "/etc/hosts",
    "/etc/nsswitch.conf", "/etc/localtime", "/etc/fonts", "/etc/matplotlibrc",
    // Landlock itself keeps the memory, files and environment of other processes unread.
    "/proc", "/sys/devices/system", "/sys/bus/cpu", "/sys/bus/node", "/sys/kernel/mm"};

/// These name the folders of compilers, MPI and Python on clusters, and in virtual environments.
constexpr std::array search_paths{"PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "PYTHONPATH", "PYENV_ROOT"};

constexpr std::array kept_variable_prefixes{
    "HOME=", "USER=",     "TMPDIR=", "LANG",  "LC_",   "TZ=",   "PYTHON", "PYENV_",
    "OMP_",  "OPENBLAS_", "OMPI_",   "PMIX_", "PRTE_", "OPAL_", "HWLOC_", "ASAN_"};

long landlock_version() { return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION); }

Paths system_folders() {
  Paths folders(system_paths.begin(), system_paths.end());
  for (const char* variable : search_paths)
    for (const char* const value = std::getenv(variable);
         const auto entry : platforms::split(value ? value : "", ':')) {
      const std::filesystem::path folder = entry, prefix = folder.parent_path();
      if (!folder.is_absolute()) continue;
      folders.push_back(folder);
      if (folder.filename() != "bin") continue;
      for (const char* part : {"lib", "lib64", "libexec", "include", "pyvenv.cfg"}) folders.push_back(prefix / part);
      // ~/.local/share holds a user's keys and notes.
      if (prefix.filename() != ".local") folders.push_back(prefix / "share");
    }
  return folders;
}

/// Replaces a folder that holds a secret by those of its entries that hold none.
Paths without_secrets(const Paths& folders, const Paths& secret) {
  const auto holds_secret = [&](const std::filesystem::path& folder) {
    return std::ranges::any_of(secret, [real = real_path(folder)](const auto& one) { return lies_in(one, real); });
  };
  Paths allowed;
  for (const auto& folder : folders)
    if (!holds_secret(folder))
      allowed.push_back(folder);
    else if (std::ranges::count(secret, real_path(folder)) == 0)
      std::ranges::remove_copy_if(list_folder(folder), std::back_inserter(allowed), holds_secret);
  return allowed;
}

Paths files_within(const std::filesystem::path& folder) try {
  Paths files;
  for (const auto& name : entries_in(folder, Links::only_within))
    if (!is_folder(folder / name)) files.push_back(folder / name);
  return files;
} catch (const platforms::InputError&) {
  return {};  // the build says why
}

void restrict_files(const Paths& listable, const Paths& readable, const Paths& writable) {
  // Version 2 adds moving between folders, and version 3 truncating. Before that, the seccomp filter forbids it.
  constexpr std::uint64_t truncating = 1 << 14;
  const std::uint64_t all = (1 << (12 + std::min(landlock_version(), 3L))) - 1;
  constexpr std::uint64_t reading =
      LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
  constexpr std::uint64_t of_files =
      LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | truncating;

  const landlock_ruleset_attr handled{.handled_access_fs = all};
  const long rules = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
  for (const auto& [paths, access] :
       {std::pair{&readable, reading}, {&writable, all}, {&listable, LANDLOCK_ACCESS_FS_READ_DIR}})
    for (const auto& path : *paths) {
      const landlock_path_beneath_attr rule{is_folder(path) ? access : access & of_files, open(path.c_str(), O_PATH)};
      syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);  // what is absent gets no rule
      close(rule.parent_fd);
    }
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || syscall(SYS_landlock_restrict_self, rules, 0) != 0)
    throw platforms::RunFailure("Landlock fails: {}", std::strerror(errno));
}

// Root keeps only CAP_DAC_OVERRIDE, so that it can mark other users' files. Landlock still limits that.
void drop_capabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> sets{};
  syscall(SYS_capget, &header, sets.data());
  const std::uint32_t kept = sets[0].permitted & CAP_TO_MASK(CAP_DAC_OVERRIDE);
  sets = {{{kept, kept, 0}, {}}};
  if (syscall(SYS_capset, &header, sets.data()) != 0)
    throw platforms::RunFailure("privileges cannot be dropped: {}", std::strerror(errno));
}

// The marker's environment may hold passwords.
void drop_variables() {
  std::vector<std::string> dropped;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view assignment = *entry, name = assignment.substr(0, assignment.find('='));
    if (std::ranges::count(search_paths, name) == 0 &&
        std::ranges::none_of(kept_variable_prefixes, [&](const char* start) { return assignment.starts_with(start); }))
      dropped.emplace_back(name);
  }
  for (const std::string& name : dropped) unsetenv(name.c_str());
}

std::string why_no_sandbox() {
  if (landlock_version() < 1)
    return fmt::format("it has no Landlock ({}), which needs Linux 5.13 or later and is missing from some containers",
                       std::strerror(errno));
  if (!is_file("/proc/thread-self/children")) return "its /proc does not list the children of a process";
  try {
    return in_child([] { return enter_sandbox({}, {}) < 0 ? "its seccomp gives no descriptor to listen on" : ""; });
  } catch (const platforms::RunFailure& failure) {
    return failure.what();
  }
}

}  // namespace

void check_sandbox_is_offered() {
  static const std::string why = why_no_sandbox();
  if (!why.empty())
    throw platforms::InputError(
        "marked programs run in a sandbox, and this system offers none: {}.\nTo let them run with all your rights, add "
        "--no-sandbox",
        why);
}

int enter_sandbox(const Sandbox& sandbox, const Paths& writable) {
  Paths secret(sandbox.secret.size());
  std::ranges::transform(sandbox.secret, secret.begin(), real_path);
  secret.push_back(std::filesystem::current_path());
  secret.push_back(real_path(build_cache_folder()));
  Paths readable = without_secrets(system_folders(), secret), open_to_all = writable;
  readable.insert(readable.end(), sandbox.readable.begin(), sandbox.readable.end());
  readable.insert(readable.end(), {program_path(), resource_folder("mpi"), resource_folder("python"),
                                   resource_folder("machines"), "/dev/random", "/dev/urandom"});
  open_to_all.insert(open_to_all.end(), {"/dev/null", "/dev/zero"});
  if (!sandbox.own_folder.empty()) std::ranges::move(files_within(sandbox.own_folder), std::back_inserter(readable));
  restrict_files({sandbox.own_folder}, readable, open_to_all);
  drop_capabilities();
  drop_variables();
  return restrict_syscalls();
}

}  // namespace experiments
