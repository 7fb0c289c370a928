#include "experiments/system/build_cache.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <nlohmann/json.hpp>
#include <optional>
#include <tuple>
#include <vector>

#include "experiments/system/files.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/resources.hpp"

namespace experiments {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_cache_bytes = 128 << 20;
constexpr std::string_view entry_extension = ".program";

// Makes it if need be, but not in another user's folder, as under sudo. In /tmp nobody else can replace it.
bool may_hold_ours(const fs::path& folder) {
  struct stat status {};
  if (stat(folder.c_str(), &status) != 0 && folder.has_relative_path() && may_hold_ours(folder.parent_path()))
    mkdir(folder.c_str(), S_IRWXU);
  return stat(folder.c_str(), &status) == 0 && (status.st_uid == geteuid() || (status.st_mode & S_ISVTX) != 0);
}

// Whoever can write there chooses what the user runs.
bool make_private(const fs::path& folder) {
  if (folder.empty() || !may_hold_ours(folder.parent_path())) return false;
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

/// All that a build depends on without opening a path. The boot stands for the processor, which -march=native asks.
std::optional<Key> key_of_circumstances(const fs::path& source, const std::string& options) {
  std::string boot;
  std::error_code gone;
  const fs::path here = fs::current_path(gone);
  if (!(std::ifstream("/proc/sys/kernel/random/boot_id") >> boot) || gone) return std::nullopt;
  // Any variable may matter to a script that stands for the compiler, except those that the shell keeps for itself.
  std::vector<std::string_view> variables;
  for (char** entry = environ; *entry; ++entry)
    if (const std::string_view text = *entry;
        !text.starts_with("_=") && !text.starts_with("OLDPWD=") && !text.starts_with("SHLVL="))
      variables.push_back(text);
  std::ranges::sort(variables);
  return key_of_text(packed(Json::array({boot, program_path().string(), state_of_path("/proc/self/exe", false),
                                         here.string(), source.string(), options, variables})));
}

std::string checksum_of(const fs::path& entry, std::string_view body) {
  return fmt::format("{:016x}", key_of_text(body) ^ key_of_text(entry.filename().native()));
}

std::optional<std::string> program_in(const fs::path& entry) try {
  if (std::error_code absent; !is_regular_file(entry, absent)) return std::nullopt;
  std::string body = read_bytes(entry);
  const std::string checksum = body.substr(0, checksum_of(entry, "").size());
  if (checksum != checksum_of(entry, body.erase(0, checksum.size()))) return std::nullopt;
  const Json kept = unpacked(body);
  for (const Json& input : kept.at("inputs"))
    if (state_of_path(input.at(0), input.at(1)) != input.at(2).get<Key>()) return std::nullopt;
  utimensat(AT_FDCWD, entry.c_str(), nullptr, 0);
  return kept.at("program");
} catch (const platforms::RunFailure&) {
  return std::nullopt;  // another command has just evicted it
}

void evict_least_recently_used(const fs::path& folder) {
  remove_partial_files(folder);
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
  std::error_code gone;
  for (const fs::path& file : list_folder(folder))
    if (const std::uintmax_t bytes = file_size(file, gone); !gone && file.extension() == entry_extension)
      entries.emplace_back(last_write_time(file, gone), bytes, file);
  std::ranges::sort(entries, std::greater());
  std::uintmax_t total = 0;
  for (const auto& [used, bytes, file] : entries) {
    total += bytes;
    if (total > most_cache_bytes) remove(file, gone);
  }
}

void keep_program(const fs::path& entry, const std::string& program, const std::vector<BuildInput>& inputs) try {
  Json list = Json::array();
  for (const auto& [path, is_listed, state] : inputs) list.push_back(Json::array({path, is_listed, state}));
  const std::string body = packed({{"inputs", std::move(list)}, {"program", program}});
  if (body.size() > most_cache_bytes / 2) return;
  fs::remove(entry);  // it may be anything by now
  write_whole_file(entry, [&](std::ostream& out) { out << checksum_of(entry, body) << body; });
  evict_least_recently_used(entry.parent_path());
} catch (const std::runtime_error&) {
  return;  // a full disk only costs the next command a build
}

}  // namespace

fs::path build_cache_folder() {
  for (const auto& [variable, within] : {std::pair{"XDG_CACHE_HOME", "meshmul"}, {"HOME", ".cache/meshmul"}})
    if (const char* const folder = std::getenv(variable); folder && *folder == '/') return fs::path(folder) / within;
  return {};
}

Build kept_or_built(const fs::path& source, const std::string& options, const std::function<Build()>& make) {
  const fs::path folder = build_cache_folder();
  const std::optional<Key> key = key_of_circumstances(source, options);
  if (!key || asks_for_the_time(options) || !make_private(folder)) return make();
  const fs::path entry = folder / fmt::format("{:016x}{}", *key, entry_extension);
  if (std::optional<std::string> program = program_in(entry)) return {std::move(*program)};
  if (access(folder.c_str(), W_OK) != 0) return make();
  WatchedBuild watched = watch_build(source, make);
  if (watched.inputs) keep_program(entry, watched.build.program, *watched.inputs);
  return std::move(watched.build);
}

}  // namespace experiments
