#include <algorithm>
#include <cmath>
#include <set>

#include "experiments/marks/students.hpp"
#include "experiments/programs/expected_output.hpp"
#include "experiments/programs/source_lines.hpp"
#include "experiments/settings/experiment.hpp"
#include "experiments/settings/placeholders.hpp"
#include "experiments/system/command_words.hpp"
#include "platforms/base/text.hpp"
#include "simulator/mpi/programs/shared_process.hpp"
#include "targets.hpp"

namespace {

void require_usable_names(const experiments::Experiment& experiment) {
  const std::vector<std::string> names = experiments::Students(experiment).names();
  require(std::set(names.begin(), names.end()).size() == names.size());
  for (const std::string& name : names)
    require(!name.empty() && name.size() < 240 && name.find_first_of(std::string_view("/\n\0", 3)) == name.npos);
}

// A wildcard that led elsewhere would search the whole computer.
bool stays_in_scratch(const experiments::Value& program) {
  const std::string file = experiments::command_words(experiments::value_text(program)).at(0);
  const std::string folder = in_scratch("");
  const std::string stem = file.ends_with(".c") ? file.substr(0, file.size() - 2) : file;
  return stem.starts_with(folder) && stem.find('.', folder.size()) == stem.npos;
}

}  // namespace

void fuzz_answers(unsigned choice, std::string_view text) {
  const auto [expected, output] = two_texts(text);
  constexpr double tolerance = 1e-6;
  const experiments::Comparison comparison{choice & 1 ? std::optional(tolerance) : std::nullopt, (choice & 2) != 0,
                                           (choice & 4) != 0, choice & 8 ? 1.0 : 0.0};
  const auto passes = [&](std::string_view answer, std::string_view printed) {
    return experiments::first_difference(answer, printed, comparison, "the answer").empty();
  };
  passes(expected, output);
  require(passes(expected, expected));
  require(!experiments::asks_something(expected) || !passes(expected, ""));
  experiments::what_both_print(expected, output, tolerance);
  const auto common = experiments::what_both_print(expected, expected, tolerance);
  require(common && passes(*common, expected));
}

void fuzz_commands(unsigned, std::string_view text) {
  const std::vector<std::string> words = experiments::command_words(text);
  require(experiments::command_words(experiments::command_text(words)) == words);
  // With a closing brace for its value, each placeholder takes away one opening brace and no other.
  std::ptrdiff_t placeholders = 0;
  const std::string placed = experiments::with_settings_placed(text, "the text", [&](const experiments::Setting&) {
    ++placeholders;
    return std::optional<experiments::Value>(std::string("}"));
  });
  require(std::ranges::count(placed, '{') + placeholders == std::ranges::count(text, '{'));
  require(std::ranges::count(placed, '}') == std::ranges::count(text, '}'));
}

void fuzz_assignments(unsigned, std::string_view text) {
  for (const char* file : {"class/ann/main.c", "class/bob/main.c", "class/eve.c", "solution.c", "answer.txt", "data/a"})
    if (!exists(in_scratch(file))) in_scratch(file, "1\n");
  experiments::Experiment experiment = experiments::read_experiment(in_scratch("assignment.json", text));
  for (const experiments::Case& group : experiment.cases())
    if (group.lists.contains("program") && !std::ranges::all_of(group.lists.at("program"), stays_in_scratch)) return;
  experiment.override_with({}, {});
  require(experiment.point_count() > 0);
  experiment.point_at(experiment.point_count() - 1);
  require_usable_names(experiment);
  for (const experiments::Case& test : experiment.cases()) {
    require(test.test.points() >= 0 && test.test.speed_points() >= 0 && std::isfinite(test.test.points()));
    for (const std::string_view bound : experiments::bound_keys)
      require(std::isfinite(test.test.value(bound, {{"n", 8}, {"p", 4}, {"reference", 1}, {"cannon", 1}}).value_or(0)));
  }
}

void fuzz_students(unsigned, std::string_view text) {
  experiments::Case group;
  for (const std::string_view file : platforms::split(text, '\f'))
    group.lists["program"].push_back(
        experiments::parse_value(experiments::setting_named("program"), experiments::shell_word(file)));
  experiments::Experiment experiment;
  experiment.add(std::move(group));
  require_usable_names(experiment);
}

void fuzz_executables(unsigned choice, std::string_view text) {
  const std::string bytes(text);
  const simulator::ElfImage image(bytes);
  simulator::obstacle_to_sharing(image);
  for (const auto* names : {&image.needed, &image.run_paths, &image.imported, &image.defined})
    for (const std::string_view name : *names) require(name.find('\0') == name.npos);
  std::vector<simulator::CallSite> calls;
  for (std::size_t back = 0; back < 8; ++back) calls.push_back({.address = image.code_end - choice - 16 * back});
  for (const simulator::Site& site : experiments::with_source_lines(calls, bytes)) require(site.line >= 0);
}
