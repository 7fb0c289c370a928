#include "experiments/lab/programs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>

#include "experiments/programs/program.hpp"
#include "experiments/settings/program_file.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

using platforms::InputError;

/// A square and a power of 2, and an order that it divides, suit most programs.
constexpr std::string_view usual_ranks = "4", usual_order = "64";

void add_text(LabProgram& program, const std::string& name, const std::vector<Value>& values) {
  std::vector<std::string> texts;
  std::ranges::transform(values, std::back_inserter(texts), value_text);
  (is_parameter(setting_named(name)) ? program.parameters : program.settings)[name] =
      fmt::format("{}", fmt::join(texts, ","));
}

/// One point of the case, on the default machine.
LabProgram example_from(const Case& group) {
  constexpr double few_ranks = 16;
  const auto distance = [](const Value& p) { return std::abs(std::log(std::get<double>(p) / few_ranks)); };
  LabProgram example;
  for (const auto& [name, values] : group.lists)
    if (name == "p")
      add_text(example, name, {std::ranges::min(values, {}, distance)});
    else if (name == "program" || name == "n" || name == "serial" || is_parameter(setting_named(name)))
      add_text(example, name, {values.front()});
  return example;
}

Key key_of_files(const std::vector<std::filesystem::path>& files) {
  Key key = 0;
  for (const auto& file : files) key += key_of_text(fmt::format("{} {}", input_key(file), file.string()));
  return key;
}

}  // namespace

LabProgram own_program(const ValueLists& settings, const std::vector<UserFormula>& formulas) {
  LabProgram program;
  for (const auto& [name, values] : settings) {
    if (setting_named(name).is_output)
      throw InputError("the lab writes no files; leave out {}", setting_named(name).flag());
    add_text(program, name, values);
  }
  for (const auto& [name, text] : formulas) program.formulas[name] = text;
  const std::string command = program.settings.at("program"), file = program_file(command);
  if (has_wildcard(settings)) throw InputError("the lab runs one program; name one file or folder");
  if (!is_file(file) && !is_folder(file) && !is_command(file))
    throw InputError("there is no program {}", shell_word(file));
  if (!settings.contains("shape") && !settings.contains("grid")) program.settings.emplace("p", usual_ranks);
  if (command.find("{n}") != std::string::npos) program.settings.emplace("n", usual_order);
  return program;
}

Experiment shipped_study(const std::string& name) {
  return read_experiment(resource_folder("studies") / (name + ".json"));
}

const std::map<std::string, LabProgram>& shipped_examples() {
  static const auto examples = [] {
    std::map<std::string, LabProgram> found;
    for (const std::string& name : shipped_names("studies"))
      for (const Experiment study = shipped_study(name); const Case& group : study.cases())
        if (const auto program = group.lists.find("program"); program != group.lists.end())
          found.emplace(std::filesystem::path(program_file(value_text(program->second[0]))).stem(),
                        example_from(group));
    for (const auto& file : list_folder(resource_folder("examples"))) {
      if (file.extension() != ".c") continue;
      SettingTexts& settings = found[file.stem()].settings;
      settings.insert({{"program", "example {n}"}, {"n", "64"}, {"p", "16"}});
      std::vector<std::string> words = command_words(settings["program"]);
      words[0] = file;
      settings["program"] = command_text(words);
    }
    return found;
  }();
  return examples;
}

std::string source_version(const LabProgram& program) {
  if (!program.is_given()) return "";
  const std::string& command = program.settings.at("program");
  const auto build_with = program.settings.find("build_with");
  std::vector<std::filesystem::path> files =
      own_files(program_file(command), command_words(build_with == program.settings.end() ? "" : build_with->second));
  files.emplace_back(program_file(command));
  for (const std::string& word : command_words(command))
    std::ranges::copy_if(files_named_like(word), std::back_inserter(files), is_file);
  for (const char* name : {"input", "data", "expect", "platform", "mapping"})
    if (program.settings.contains(name))
      std::ranges::copy(files_named_like(program.settings.at(name)), std::back_inserter(files));
  static std::mutex for_known_keys;
  const std::scoped_lock lock(for_known_keys);
  return std::to_string(key_of_files(files));
}

// Only of a confined build is it known which files it can have read.
void share_build(const Point& point, const std::filesystem::path& folder) {
  const auto* program = dynamic_cast<const Program*>(point.workload.get());
  if (!program || !is_sandboxed(point)) return;
  const BuildOptions& building = program->setup().building;
  const std::string name = program_words(point)[0];
  static std::set<std::pair<std::string, std::optional<Compute>>> shared;  // a sweep's points have few programs
  if (!shared.emplace(name, building.compute).second) return;
  const auto kept_file = [&] {
    std::vector<std::filesystem::path> sources = own_files(name, building.build_with);
    sources.emplace_back(name);
    return folder /
           fmt::format("{}-{}", key_of_files(sources), building.compute ? static_cast<int>(*building.compute) : -1);
  };
  const std::filesystem::path kept = kept_file();
  if (is_file(kept)) return adopt_preparation(name, building, read_bytes(kept));
  const std::string built = packed_preparation(prepared_program(name, building, point.p));
  const bool was_saved_meanwhile = kept_file() != kept;
  if (!was_saved_meanwhile) write_whole_file(kept, [&](std::ostream& out) { out << built; });
}

}  // namespace experiments
