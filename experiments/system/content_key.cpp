#include "experiments/system/content_key.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <fstream>
#include <map>
#include <tuple>

#include "experiments/system/folders.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

Key read_contents_key(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string piece(1 << 16, '\0');
  Key key = 0;
  while (const auto size = in.read(piece.data(), std::ssize(piece)).gcount())
    key = key_of_text(fmt::format("{} {}", key, key_of_text({piece.data(), static_cast<std::size_t>(size)})));
  return key;
}

}  // namespace

Key key_of_text(std::string_view text) { return std::hash<std::string_view>{}(text); }

Key contents_key(const std::filesystem::path& file) {
  using Stamp = std::tuple<dev_t, ino_t, off_t, time_t, long>;
  static std::map<Stamp, Key> known;

  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  const auto [entry, is_new] =
      known.try_emplace({status.st_dev, status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec});
  if (is_new) entry->second = read_contents_key(file);
  return entry->second;
}

Key input_key(const std::filesystem::path& path) {
  if (!is_folder(path)) return contents_key(path);
  std::string keys;
  try {
    for (const auto& name : entries_in(path, Links::follow))
      if (const Key key = contents_key(path / name); key != 0) keys += fmt::format("{} {}{}", key, name.string(), '\0');
  } catch (const platforms::InputError&) {
    return 0;  // its run is refused for the same reason
  }
  return key_of_text(keys);
}

Key path_key(const std::filesystem::path& path) {
  std::error_code absent;
  Key key = exists(path, absent) ? 1 + contents_key(path) : 0;
  if (!path.has_filename())
    for (const auto& entry : std::filesystem::directory_iterator(path, absent))
      key += key_of_text(entry.path().filename().native());
  return key;
}

}  // namespace experiments
