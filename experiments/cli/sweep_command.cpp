#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "experiments/cli/options.hpp"
#include "experiments/report/page.hpp"
#include "experiments/sweeps/slurm.hpp"
#include "experiments/sweeps/sweep.hpp"
#include "experiments/system/command_words.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

/// As a range where one gives the same values, so that a long list stays short.
std::string list_text(const Setting& setting, const std::vector<Value>& values) {
  constexpr std::size_t longest_list = 8;
  std::vector<std::string> texts;
  std::ranges::transform(values, std::back_inserter(texts), value_text);
  const auto is_number = [](const Value& value) { return std::holds_alternative<double>(value); };
  if (values.size() > longest_list && std::ranges::all_of(values, is_number)) {
    const double first = std::get<double>(values[0]), step = std::get<double>(values[1]) - first;
    const double span = std::get<double>(values.back()) - first;
    const Range range{texts.front(), texts.back(), fmt::format("{:.12g}", step)};
    if (step > 0 && std::round(span / step) + 1 == static_cast<double>(values.size()) &&
        values_in(setting, range) == values)
      return fmt::format("{}..{}:+{}", range.from, range.to, range.by);
  }
  return fmt::format("{}", fmt::join(texts, ","));
}

std::vector<std::string> experiment_words(const Arguments& arguments) {
  std::vector<std::string> words;
  if (const auto file = arguments.get("EXPERIMENT")) words.push_back(shell_word(*file));
  if (const auto reference = arguments.get(reference_option.name))
    words.push_back("--reference=" + shell_word(*reference));
  for (const Setting& setting : all_settings())
    if (const auto found = arguments.settings.find(setting.name); found != arguments.settings.end())
      words.push_back((is_parameter(setting) ? "--param=" + std::string(setting.name) : setting.flag()) + '=' +
                      shell_word(list_text(setting, found->second)));
  for (const UserFormula& formula : arguments.formulas)
    words.push_back("--formula=" + shell_word(formula.name + '=' + formula.text));
  return words;
}

int sweep_from_arguments(const Arguments& arguments) {
  SweepOptions options{.out = arguments.get("--out").value_or(""),
                       .jobs = job_count(arguments, "--jobs"),
                       .timeout = timeout_seconds(arguments),
                       .dry_run = arguments.has("--dry-run"),
                       .json = arguments.has("--json"),
                       .overwrite = arguments.has("--overwrite"),
                       .slurm = arguments.has("--slurm"),
                       .sort = arguments.get("--sort"),
                       .gradescope = arguments.get(gradescope_option.name).value_or(""),
                       .sbatch = arguments.get("--sbatch").value_or(""),
                       .tasks = job_count(arguments, "--tasks"),
                       .command = experiment_words(arguments),
                       .write_report = write_sweep_report};
  if (const auto table = handout_table(arguments))
    options.own_table = [table](const std::filesystem::path& folder) { return table->text(folder); };
  for (const char* option : {"--sbatch", "--tasks"})
    if (arguments.has(option) && !options.slurm) throw platforms::InputError("{} needs --slurm; add it", option);
  if (options.sbatch.find_first_of("\r\n") != std::string::npos)
    throw platforms::InputError("--sbatch is {}; write it on one line", platforms::in_quotes(options.sbatch));

  Experiment experiment = arguments.has("EXPERIMENT") ? read_experiment(*arguments.get("EXPERIMENT")) : Experiment{};
  experiment.reference = arguments.get(reference_option.name).value_or(experiment.reference);
  experiment.override_with(arguments.settings, arguments.formulas);
  return run_sweep(experiment, options);
}

int sweep_task_from_arguments(const Arguments& arguments) {
  run_slurm_task(TaskFiles(*arguments.get("TASK")), *job_count(arguments, "--cores"), timeout_seconds(arguments));
  return 0;
}

}  // namespace

extern const Command sweep_command{
    .name = "sweep",
    .summary = "Run every combination of settings, and write a table and a report",
    .example = "meshmul sweep -a fox,cannon -n 64..512:x2 -p 16,64",
    .options = {{"EXPERIMENT", "", "a JSON file, or the name of a shipped study"},
                {"--out", "DIR", "the folder for the results; results/ and the experiment's name by default"},
                {"--overwrite", "", "delete the results that the folder holds, and start afresh"},
                {"--jobs", "N", "points at a time; one for each core by default"},
                {"--timeout", "SECONDS", "fail a point that takes longer than this on the host"},
                {"--dry-run", "", "list the points and their memory, and run nothing"},
                {"--sort", "COLUMN", "print the points in the order of a column, such as time or efficiency:desc"},
                {"--json", "", "print one record a line in place of the table"},
                table_option,
                columns_option,
                reference_option,
                gradescope_option,
                {"--slurm", "", "run the points as a Slurm job array"},
                {"--tasks", "N", "the most tasks in the job array; as many as the cluster allows by default"},
                {"--sbatch", "OPTIONS", "further options for sbatch, as in --sbatch='--time=30 --mem=8G'"}},
    .run = sweep_from_arguments};

extern const Command sweep_task_command{
    .name = "sweep-task",
    .options = {{"TASK", "", "", Use::none, true}, {"--cores", "N", "", Use::none, true}, {"--timeout", "SECONDS", ""}},
    .takes_settings = false,
    .run = sweep_task_from_arguments};

}  // namespace experiments
