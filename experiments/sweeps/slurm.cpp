#include "experiments/sweeps/slurm.hpp"

#include <algorithm>
#include <climits>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "experiments/settings/stored_settings.hpp"
#include "experiments/sweeps/rows.hpp"
#include "experiments/sweeps/slurm_client.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/standard_input.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using TaskStates = std::map<std::size_t, slurm::TaskState>;

TaskStates wait_for_job(const std::filesystem::path& folder) {
  using namespace std::chrono_literals;
  TaskStates last_seen;
  ProgressBar bar;
  for (auto pause = 200ms;; pause = std::min<std::chrono::milliseconds>(pause * 11 / 10, 10s)) {
    std::size_t active = 0;
    for (const auto& [task, state] : slurm::task_states(folder)) {
      last_seen[task] = state;
      active += state.has_ended() ? 0 : 1;
    }
    if (active == 0) return last_seen;
    const std::size_t ended = last_seen.size() - active;
    bar.show(static_cast<double>(ended) / static_cast<double>(last_seen.size()),
             fmt::format("{} of {} tasks", ended, last_seen.size()));
    std::this_thread::sleep_for(pause);
  }
}

void collect_job(const std::filesystem::path& folder, Journal& journal) {
  for (const auto& file : std::filesystem::directory_iterator(folder))
    if (file.path() == TaskFiles(folder / file.path().stem()).journal) journal.add_all_from(file.path());
}

/// One job array. Its rows go to the tasks round-robin, so that any number of them fits in one.
class JobArray {
 public:
  JobArray(std::vector<Row> rows, std::size_t most_tasks, const ResultsPaths& paths)
      : rows_(std::move(rows)),
        tasks_(std::min(rows_.size(), most_tasks)),
        folder_(absolute(paths.slurm()) / fmt::format("meshmul-{:08x}", std::random_device()())) {}

  void submit(const Experiment& experiment, const SweepOptions& options) const {
    create_directories(folder_);
    for (std::size_t task = 0; task < tasks_; ++task)
      write_whole_file(files_of(task).points, [&](std::ostream& out) {
        for (std::size_t row = task; row < rows_.size(); row += tasks_)
          write_task_point(out, rows_[row], given_of(experiment, rows_[row]));
      });
    write_whole_file(folder_ / "input",
                     [](std::ostream& out) { out << (shared_input().empty() ? "" : read_bytes(shared_input())); });
    write_whole_file(folder_ / "job.sh", [&](std::ostream& out) { out << script(options); });
    const slurm::Submission job = slurm::submit(
        folder_ / "job.sh",
        {"--job-name=" + folder_.filename().string(),
         fmt::format("--array=0-{}{}", tasks_ - 1, options.jobs ? fmt::format("%{}", *options.jobs) : "")});
    print_notice(fmt::format("submitted {} as Slurm job {}; after Ctrl-C it goes on, and `{}` stops it",
                             count_of(static_cast<double>(rows_.size()), "point"), job.number, job.cancel_command));
  }

  void finish(Journal& journal) const {
    const TaskStates states = wait_for_job(folder_);
    for (std::size_t task = 0; task < tasks_; ++task) {
      const Journal answers(files_of(task).journal);
      for (std::size_t row = task; row < rows_.size(); row += tasks_) {
        const Key key = rows_[row].key;
        journal.add(answers.has(key) ? answers.attempt(key)
                                     : Attempt::without_result(key, Status::failed, why_unanswered(task, states)));
      }
    }
    remove_all(folder_);
  }

 private:
  TaskFiles files_of(std::size_t task) const { return TaskFiles(folder_ / std::to_string(task)); }

  /// The user's options go in an #SBATCH line, so that the shell never expands them.
  std::string script(const SweepOptions& options) const {
    return fmt::format(
        "#!/bin/sh\n"
        "#SBATCH --output=/dev/null{}\n"
        "#SBATCH {}\n"
        "task={}/$SLURM_ARRAY_TASK_ID\n"
        "exec >\"$task.log\" 2>&1 <\"${{task%/*}}/input\"\n"
        "cd {} || exit\n"
        "exec {} sweep-task \"$task\" --cores \"${{SLURM_CPUS_PER_TASK:-1}}\"{}\n",
        rows_[0].cost.runs_alone ? " --exclusive" : "", options.sbatch, shell_word(folder_.string()),
        shell_word(std::filesystem::current_path().string()), shell_word(program_path().string()),
        options.timeout ? fmt::format(" --timeout {}", *options.timeout) : "");
  }

  std::string why_unanswered(std::size_t task, const TaskStates& states) const {
    const auto state = states.find(task);
    const std::string ending = state == states.end() || !state->second.has_ended() ? "" : " as " + state->second.name;
    std::ifstream log(files_of(task).log);
    std::string detail = log ? "" : "; it never started, or its node cannot see the folder of results";
    for (std::string line; std::getline(log, line);) detail = ": " + line;
    return fmt::format("its Slurm task ended{} without a result{}", ending, detail);
  }

  std::vector<Row> rows_;
  std::size_t tasks_;
  std::filesystem::path folder_;
};

}  // namespace

void collect_earlier_slurm_jobs(const ResultsPaths& paths, bool wait, Journal& journal) {
  if (!exists(paths.slurm())) return;
  const std::vector<std::filesystem::path> folders(std::filesystem::directory_iterator(paths.slurm()), {});
  for (const auto& folder : folders) {
    if (wait &&
        !std::ranges::all_of(slurm::task_states(folder), [](const auto& task) { return task.second.has_ended(); })) {
      print_notice(
          fmt::format("waiting for the Slurm job {}, which was submitted earlier", folder.filename().string()));
      wait_for_job(folder);
    }
    collect_job(folder, journal);
    if (wait) remove_all(folder);
  }
}

void run_on_slurm(const Experiment& experiment, const std::vector<Row>& rows, const SweepOptions& options,
                  const ResultsPaths& paths, Journal& journal) {
  if (rows.empty()) return;
  const std::size_t most_tasks = std::min<std::size_t>(slurm::largest_array(), options.tasks.value_or(INT_MAX));
  std::vector<JobArray> arrays;
  for (const bool alone : {false, true}) {
    std::vector<Row> alike;
    std::ranges::copy_if(rows, std::back_inserter(alike), [&](const Row& row) { return row.cost.runs_alone == alone; });
    if (!alike.empty()) arrays.emplace_back(std::move(alike), most_tasks, paths).submit(experiment, options);
  }
  for (const JobArray& array : arrays) array.finish(journal);
}

void write_task_point(std::ostream& out, const Row& row, const Given& given) {
  out << json_line({{"key", row.key}, {"bytes", row.cost.bytes}, {"given", settings_as_json(given)}}) << '\n';
}

void run_slurm_task(const TaskFiles& files, int cores, std::optional<double> timeout) {
  std::ifstream in(files.points);
  if (!in) throw platforms::RunFailure("cannot read {} on this node", files.points.string());
  Journal journal(files.journal);
  std::vector<Row> rows;
  std::vector<Given> givens;
  for (std::string line; std::getline(in, line);) {
    const Json point = Json::parse(line);
    rows.push_back({.index = givens.size(), .key = point.at("key"), .cost = {point.at("bytes")}});
    givens.push_back(settings_from(point.at("given")));
  }
  // Slurm starts a task again after preempting it.
  std::erase_if(rows, [&](const Row& row) { return journal.has_result(row.key); });
  // The job's folder is .sweep/slurm/NAME in that of the results.
  const std::filesystem::path results = (files.points / "../../../..").lexically_normal();
  with_shared_input(true, [&] {
    run_rows(
        rows, [&](const Row& row) { return givens[row.index]; }, {1, cores, timeout}, results, journal);
  });
}

}  // namespace experiments
