#include "experiments/marks/students.hpp"

#include <fmt/ranges.h>

#include <deque>
#include <set>

#include "experiments/settings/program_file.hpp"
#include "experiments/system/terminal.hpp"

namespace experiments {
namespace {

using Parts = std::deque<std::string>;

// Not the real path, since a link has the student's name.
Parts parts_of(const std::filesystem::path& file) {
  Parts parts;
  for (const auto& part : absolute(file).lexically_normal().relative_path())
    if (!part.empty()) parts.push_back(part);
  return parts.empty() ? Parts{"root"} : parts;
}

void drop_shared_parts(std::vector<Parts>& paths) {
  const auto all = [&](const auto& is_shared) {
    return std::ranges::all_of(paths, [&](const Parts& parts) { return parts.size() > 1 && is_shared(parts); });
  };
  while (all([&](const Parts& parts) { return parts.front() == paths[0].front(); }))
    for (Parts& parts : paths) parts.pop_front();
  while (all([&](const Parts& parts) { return parts.back() == paths[0].back(); }))
    for (Parts& parts : paths) parts.pop_back();
}

}  // namespace

Students::Students(const Experiment& experiment) {
  std::vector<std::string> files;
  for (const Case& group : experiment.cases())
    if (const auto programs = group.lists.find("program"); programs != group.lists.end())
      for (const Value& program : programs->second)
        if (const std::string file = program_file(value_text(program)); positions_.emplace(file, files.size()).second)
          files.push_back(file);
  if (files.empty()) return;
  std::vector<Parts> paths(files.size());
  std::ranges::transform(files, paths.begin(), parts_of);
  drop_shared_parts(paths);

  const auto name_at = [&](std::size_t at, bool with_extension) {
    const std::filesystem::path whole = printable(fmt::format("{}", fmt::join(paths[at], "-")));
    return fmt::format("{:.50}", (with_extension || is_folder(files[at]) ? whole : whole.stem()).string());
  };
  std::multiset<std::string> short_names;
  for (std::size_t at = 0; at < files.size(); ++at) short_names.insert(name_at(at, false));
  std::set<std::string> taken;
  for (std::size_t at = 0; at < files.size(); ++at) {
    const std::string name = name_at(at, short_names.count(name_at(at, false)) > 1);
    names_.push_back(name);
    for (int number = 2; !taken.insert(names_.back()).second; ++number)
      names_.back() = fmt::format("{} ({})", name, number);
  }
}

std::size_t Students::position_of(const Given& settings) const {
  return positions_.at(program_file(value_text(settings.at("program"))));
}

}  // namespace experiments
