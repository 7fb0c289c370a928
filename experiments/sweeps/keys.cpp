#include "experiments/sweeps/keys.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <map>
#include <set>

#include "experiments/system/files.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/standard_input.hpp"

namespace experiments {
namespace {

bool is_path(const Setting& setting, const Value& value) {
  return names_a_file(setting) && !platforms::find_name(value_text(value), setting.choices);
}

std::string keys_of_mpi_support() {
  std::string keys;
  std::set<Key> helpers;
  for (const auto& file : std::filesystem::recursive_directory_iterator(resource_folder("mpi")))
    helpers.insert(contents_key(file));
  for (const Key helper : helpers) keys += fmt::format(" {}", helper);
  return keys;
}

/// The environment variables whose names stand as strings in a source, script or executable, with their values.
/// The whole environment would not do, since it differs from one shell or job to the next.
const std::string& variables_named_in(const std::filesystem::path& file) {
  static std::map<std::filesystem::path, std::string> known;
  const auto [entry, is_new] = known.try_emplace(file);
  if (!is_new || !is_file(file)) return entry->second;
  const std::string bytes = read_bytes(file);
  std::set<std::string_view> named;
  for (char** variable = environ; *variable; ++variable) {
    const std::string_view assignment = *variable;
    const std::string name(assignment.substr(0, assignment.find('=')));
    if (name == "_") continue;  // the shell's own, and a common byte
    for (const char quote : {'"', '\'', '\0'})
      if (bytes.find(quote + name + quote) != std::string::npos) named.insert(assignment);
  }
  for (const std::string_view assignment : named) entry->second += std::string(assignment) + '\0';
  return entry->second;
}

}  // namespace

Key settings_key(const Given& settings) {
  std::string text;
  for (const auto& [name, value] : settings) text += name + '=' + value_text(value) + '\0';
  return key_of_text(text);
}

Key result_key(const Point& point) {
  static const std::string program = std::to_string(contents_key("/proc/self/exe"));

  Given settings = point.settings;
  settings.erase("serial");
  for (const Setting& setting : all_settings())
    if (const auto found = settings.find(setting.name); found != settings.end() && is_path(setting, found->second))
      found->second = std::string("a file");

  std::string text = fmt::format("{} {}", program, settings_key(settings));
  // Those files are built when first needed, which must not make other results stale.
  if (point.workload->runs_once() || point.engine->is_real) {
    static const std::string mpi_support = keys_of_mpi_support();
    text += mpi_support;
  }
  if (point.workload->runs_once() && !point.settings.contains("input"))
    text += fmt::format(" {}", contents_key(shared_input()));
  for (const auto& file : point.input_files) {
    text += fmt::format(" {}", input_key(file));
    if (point.workload->runs_once()) text += variables_named_in(file);
  }
  return key_of_text(text);
}

Key outputs_key(const Point& point) {
  Key key = 0;
  for (const auto& file : point.workload->outputs()) {
    if (contents_key(file) == 0) return 0;
    key = key_of_text(fmt::format("{} {}", key, contents_key(file)));
  }
  return key;
}

}  // namespace experiments
