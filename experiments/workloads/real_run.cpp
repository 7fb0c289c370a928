#include "experiments/workloads/real_run.hpp"

#include <nlohmann/json.hpp>

#include "experiments/settings/stored_settings.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/median.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/subprocess.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

std::filesystem::path real_worker() { return resource_folder("mpi") / "mpi-worker"; }

std::vector<std::string> launch_words(const std::string& launcher, int ranks) {
  constexpr std::string_view placeholder = "{p}";
  std::vector<std::string> words = command_words(launcher.empty() ? "mpirun" : launcher);
  for (std::string& word : words)
    if (const auto at = word.find(placeholder); at != std::string::npos)
      word.replace(at, placeholder.size(), std::to_string(ranks));
  if (launcher.find(placeholder) == std::string::npos) words.insert(words.end(), {"-n", std::to_string(ranks)});
  return words;
}

// The worker's error message, or else the launcher's, without rules of dashes and repeats from other ranks.
std::string launch_error(std::string_view text) {
  if (const auto own = text.find(worker_error_prefix); own != std::string_view::npos)
    return std::string(platforms::split(text.substr(own + worker_error_prefix.size()), '\n').front());
  constexpr std::size_t longest = 1200;
  std::string words;
  for (const std::string_view line : platforms::split(text, '\n'))
    if (words.size() < longest && line.find_first_not_of("- ") != std::string_view::npos &&
        words.find(platforms::trim(line)) == std::string::npos)
      words += fmt::format("{}{}", words.empty() ? "" : " ", platforms::trim(line).substr(0, longest));
  return words.empty() ? "it said nothing" : printable(words);
}

// Unless told, Slurm on Debian starts the ranks without the interface through which Open MPI finds them.
std::string_view advice_on(const std::vector<std::string>& words) {
  const bool names_mpi = std::ranges::any_of(words, [](const std::string& word) { return word.starts_with("--mpi"); });
  return std::filesystem::path(words[0]).filename() == "srun" && !names_mpi ? "\nTry srun --mpi=pmix." : "";
}

void add_repetitions(Execution& execution, const std::vector<double>& times) {
  const auto [fastest, slowest] = std::ranges::minmax(times);
  execution.outcome.time = median_of(times);
  execution.repetitions = {fastest, slowest};
}

}  // namespace

void check_has_real_mpi() {
  if (!std::filesystem::exists(real_worker()))
    throw platforms::InputError(
        "a real MPI is needed, and this build has none; install openmpi-bin and libopenmpi-dev, and build again");
}

Json ask_worker(const std::string& launcher, int ranks, const WorkerFiles& files, Json orders) {
  orders["ranks"] = ranks;
  write_bytes(files.orders(), json_line(orders));
  std::vector<std::string> words = launch_words(launcher, ranks);
  words.insert(words.end(), {real_worker(), files.folder});
  const CapturedOutput launch = run_captured(words, open_mpi_defaults());
  if (launch.never_started())
    throw platforms::InputError("{}; install openmpi-bin, or name another launcher", launch_error(launch.text));
  if (launch.status != 0 || !std::filesystem::exists(files.answer()))
    throw platforms::RunFailure("the launcher {} gave no result ({}): {}{}", platforms::in_quotes(words[0]),
                                describe_status(launch.status), launch_error(launch.text), advice_on(words));
  return Json::parse(read_bytes(files.answer()));
}

Execution execute_on_mpi(const Point& point, const algorithms::Problem& problem) {
  const ScratchFolder scratch;
  const WorkerFiles files{scratch.path()};
  const int ranks = problem.plan.processors();
  std::ofstream inputs(files.inputs(), std::ios::binary);
  for (int rank = 0; rank < ranks; ++rank) write_list(inputs, as_numbers(algorithms::input_tiles(problem, rank)));

  const std::string launcher = point.settings.contains("launcher") ? value_text(point.settings.at("launcher")) : "";
  const Json answer = ask_worker(
      launcher, ranks, files,
      {{"settings", settings_as_json(point.settings)}, {"min_plus", problem.semiring == &algorithms::min_plus}});

  Execution execution{.outcome = {.messages = answer.at("messages"), .words = answer.at("words")},
                      .peak_words = answer.at("peak_words")};
  add_repetitions(execution, answer.at("times"));
  execution.repetitions->oversubscribed = answer.at("oversubscribed");
  if (answer.at("oversubscribed"))
    execution.notices.push_back(
        fmt::format("oversubscribed: the {} ranks took turns on fewer cores, so this is not the time of {} processors",
                    ranks, ranks));

  std::ifstream product(files.product(), std::ios::binary);
  for (int rank = 0; rank < ranks; ++rank)
    std::ranges::move(as_tiles(read_list(product)), std::back_inserter(execution.tiles));
  return execution;
}

}  // namespace experiments
