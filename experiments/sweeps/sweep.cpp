#include "experiments/sweeps/sweep.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include <set>
#include <unordered_set>

#include "experiments/running/record.hpp"
#include "experiments/running/run.hpp"
#include "experiments/sweeps/baseline_runs.hpp"
#include "experiments/sweeps/claim.hpp"
#include "experiments/sweeps/csv.hpp"
#include "experiments/sweeps/dry_run.hpp"
#include "experiments/sweeps/identity.hpp"
#include "experiments/sweeps/results_table.hpp"
#include "experiments/sweeps/row_pool.hpp"
#include "experiments/sweeps/slurm.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/standard_input.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

/// The journal is always whole and children die with their parent, so Ctrl-C has nothing to tidy.
void say_how_to_resume(int signal) {
  constexpr std::string_view message = "\nInterrupted. Finished points are kept, and the same command resumes.\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

class Sweep {
 public:
  Sweep(const Experiment& experiment, const SweepOptions& options)
      : experiment_(experiment), options_(options), paths_{options.out}, rows_(rows_of(experiment, notices_, files_)) {
    if (options.out.empty()) paths_.folder = "results" / (experiment.file.empty() ? "sweep" : experiment.file.stem());
  }

  int run() {
    if (options_.dry_run) {
      notices_.print();
      print_dry_run(experiment_, rows_, options_.json);
      return 0;
    }
    prepare_outputs();
    const FolderClaim claim(paths_, about_experiment(experiment_, options_.command, paths_.folder), options_.overwrite);
    notices_.print();
    std::signal(SIGINT, say_how_to_resume);
    Journal journal(paths_.journal());
    collect_earlier_slurm_jobs(paths_, options_.slurm, journal);
    reused_ = run_what_is_missing(rows_, options_, journal);
    const BaselineRuns baselines(experiment_, rows_, journal);
    SweepOptions with_limit = options_;
    with_limit.timeout = options_.timeout.value_or(baselines.time_limit());
    run_what_is_missing(baselines.unlisted(), with_limit, journal);
    write_results(journal, baselines);
    print_results();
    return failed_ > 0 ? 1 : 0;
  }

 private:
  void prepare_outputs() {
    if (!experiment_.file.empty()) files_.reads(experiment_.file, "the experiment");
    for (const auto& own : {paths_.records(), paths_.csv(), paths_.report(), paths_.journal(), paths_.about()})
      files_.writes(own, "where the results go");
    std::set<std::filesystem::path> folders{paths_.folder, paths_.state()};
    const std::filesystem::path own_folder = weakly_canonical(absolute(paths_.csv())).parent_path();
    for (const Row& row : rows_) {
      if (!row.writes_files) continue;
      for (const std::filesystem::path& file : point_of(experiment_, row).workload->outputs()) {
        // The folder of results may be yet to come.
        const std::filesystem::path folder = weakly_canonical(absolute(file)).parent_path();
        if (folder != own_folder) check_can_write(file);
        folders.insert(folder);
      }
    }
    std::ranges::for_each(folders, remove_abandoned_drafts);
  }

  /// Gives the number of rows that were not missing.
  std::size_t run_what_is_missing(const std::vector<Row>& rows, const SweepOptions& options, Journal& journal) {
    std::vector<Row> missing;
    std::unordered_set<Key> queued;
    std::size_t finished = 0;
    for (const Row& row : rows) {
      if (row.is_skipped) continue;
      if (is_finished(experiment_, row, journal))
        ++finished;
      else if (queued.insert(row.key).second || row.writes_files)
        missing.push_back(row);
    }
    const int jobs = options.jobs.value_or(usable_cores());
    if (options.slurm)
      run_on_slurm(experiment_, missing, options, paths_, journal);
    else
      run_rows(
          missing, [&](const Row& row) { return given_of(experiment_, row); },
          {jobs, std::min(jobs, usable_cores()), options.timeout}, paths_.folder, journal);
    return finished;
  }

  void write_results(const Journal& journal, const BaselineRuns& baselines) {
    CsvColumns columns;
    write_whole_file(paths_.records(), [&](std::ostream& out) {
      for (const Row& row : rows_) {
        Result result = row_result(experiment_, row, journal, paths_.folder);
        baselines.set_speedup(result, row);
        const Json record = record_of(result);
        out << json_line(record) << '\n';
        columns.add(record);
        take_note_of(result);
      }
    });
    write_whole_file(paths_.csv(), [&](std::ostream& out) {
      columns.write_header(out);
      ResultsFolder(paths_.folder).for_each_record([&](const Json& record) { columns.write_row(out, record); });
    });
    options_.write_report(paths_.folder);
  }

  void take_note_of(const Result& result) {
    if (!options_.sort) table_.add(result);
    for (const std::string& notice : result.notices) notices_.add(notice);
    if (result.is_ok()) return;
    const bool has_failed = result.status == Status::failed;
    ++(has_failed ? failed_ : skipped_);
    (has_failed ? failures_ : skips_)
        .add(fmt::format("{} {}: {}", name_of(result.status), labels_.name(result.settings), result.reason));
  }

  void print_results() {
    const ResultsFolder folder(paths_.folder);
    const RecordOrder order(folder, options_.sort);
    if (options_.json) {
      order.for_each_record([](const Json& record) { fmt::print("{}\n", json_line(record)); });
    } else if (options_.own_table) {
      fmt::print("{}", options_.own_table(paths_.folder));
    } else {
      if (options_.sort) table_.add_sorted(order);
      for (const std::string& line : {printable(experiment_.title), labels_.constants()})
        if (!line.empty()) fmt::print("{}\n", line);
      fmt::print("\n{}{}\n", table_.text(), summary());
    }
    std::fflush(stdout);
    for (Notices* notices : {&notices_, &skips_, &failures_}) notices->print();
    if (options_.json || options_.own_table) fmt::print(stderr, "{}\n", summary());
  }

  std::string summary() const {
    std::string counts;
    for (const auto& [count, what] : {std::pair{rows_.size() - reused_ - skipped_ - failed_, "run"},
                                      {reused_, "reused"},
                                      {skipped_, "skipped"},
                                      {failed_, "failed"}})
      if (count > 0)
        counts += fmt::format("{} {} {}", counts.empty() ? ":" : ",",
                              platforms::format_count(static_cast<double>(count)), what);
    return fmt::format("{}{}. results.csv, results.jsonl and report.html are in {}",
                       count_of(static_cast<double>(rows_.size()), "point"), counts, printable(paths_.folder.string()));
  }

  const Experiment& experiment_;
  const SweepOptions& options_;
  ResultsPaths paths_;
  Notices notices_{"other points have further notices, which their records hold"},
      skips_{"more points were skipped, and results.csv says why"},
      failures_{"more points failed, and results.csv says why"};
  FilesInUse files_;
  std::vector<Row> rows_;
  PointLabels labels_{experiment_};
  ResultsTable table_{labels_, rows_.size()};
  std::size_t reused_ = 0, skipped_ = 0, failed_ = 0;
};

}  // namespace

int run_sweep(const Experiment& experiment, const SweepOptions& options) {
  SweepOptions own = options;
  constexpr double seconds_to_mark_a_run = 60;
  if (!own.timeout && (experiment.gives("expect") || experiment.gives("own_folder")))
    own.timeout = seconds_to_mark_a_run;
  int status = 0;
  with_shared_input(experiment.gives("program") && !options.dry_run, [&] { status = Sweep(experiment, own).run(); });
  return status;
}

}  // namespace experiments
