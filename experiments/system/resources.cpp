#include "experiments/system/resources.hpp"

#include <algorithm>
#include <cstdlib>

#include "experiments/system/command_words.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/names.hpp"
#include "platforms/base/text.hpp"

namespace experiments {

namespace fs = std::filesystem;

fs::path program_path() { return fs::read_symlink("/proc/self/exe"); }

fs::path resource_folder(std::string_view folder) { return program_path().parent_path() / "resources" / folder; }

std::vector<std::string> shipped_names(std::string_view folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(resource_folder(folder)))
    if (!entry.is_directory()) names.push_back(entry.path().stem());
  std::ranges::sort(names, platforms::naturally_before);
  return names;
}

bool is_file(const fs::path& path) {
  std::error_code unreachable;
  const fs::file_status status = fs::status(path, unreachable);
  return fs::exists(status) && !fs::is_directory(status);
}

bool is_on_path(const std::string& name) {
  const char* const folders = std::getenv("PATH");
  return folders && name.find('/') == std::string::npos &&
         std::ranges::any_of(platforms::split(folders, ':'),
                             [&](std::string_view folder) { return is_file(fs::path(folder) / name); });
}

std::string shipped_name(std::string_view name, std::string_view folder, std::string_view what) {
  const std::vector<std::string> shipped = shipped_names(folder);
  const std::vector<std::string_view> names(shipped.begin(), shipped.end());
  const std::string stem = fs::path(name).stem();
  if (const auto position = platforms::find_name(stem, names); position && !fs::path(name).has_parent_path())
    return shipped[*position];
  throw platforms::InputError("{} is neither a file nor a shipped {}; {}", shell_word(name), what,
                              platforms::name_hint(stem, names));
}

fs::path file_or_shipped(const std::string& file_or_name, std::string_view folder, std::string_view what) {
  if (is_file(file_or_name)) return file_or_name;
  const std::string name = shipped_name(file_or_name, folder, what);
  return std::find_if(fs::directory_iterator(resource_folder(folder)), fs::directory_iterator(),
                      [&](const fs::path& file) { return file.stem() == name; })
      ->path();
}

}  // namespace experiments
