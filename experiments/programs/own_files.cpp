#include "experiments/programs/own_files.hpp"

#include <algorithm>
#include <set>

#include "experiments/programs/compiler.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"

namespace experiments {
namespace {

using Path = std::filesystem::path;

// Where a class shares a folder, bob.h belongs to bob.c.
void add_headers_beside(const Path& source, const std::set<Path>& own_stems, std::vector<Path>& files) {
  std::error_code unreadable;
  const std::vector<Path> beside = list_folder("." / source.parent_path());
  std::set<Path> others;
  for (const Path& file : beside)
    if (language_of(file) && !own_stems.contains(file.stem())) others.insert(file.stem());
  for (const Path& file : beside)
    if (is_header(file) && is_regular_file(symlink_status(file, unreadable)) && !others.contains(file.stem()))
      files.push_back(file);
}

}  // namespace

std::vector<Path> own_files(const Path& file, const std::vector<std::string>& build_with) {
  std::vector<Path> files;
  // A student's link could lead to the reference, or to another's work.
  if (std::error_code absent; !is_folder(file) && !is_symlink(file, absent)) files.push_back(file);
  std::set<Path> own_stems{file.stem()};
  std::vector<Path> sources{file};
  for (const std::string& word : build_with) {
    const Path named = word.starts_with("-I") || word.starts_with("-L") ? word.substr(2) : word;
    // The folder that a class shares is no one's own.
    if (is_file(named) || (is_folder(named) && !lies_in(real_path(file), real_path(named)))) files.push_back(named);
    if (is_folder(named)) add_headers_beside(named / "", own_stems, files);
    own_stems.insert(named.stem());
    sources.push_back(named);
  }
  for (const Path& source : sources)
    if (language_of(source)) add_headers_beside(source, own_stems, files);
  return files;
}

}  // namespace experiments
