#include "experiments/sweeps/sweep.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include <set>
#include <unordered_set>

#include "experiments/marks/sheet_formats.hpp"
#include "experiments/running/columns.hpp"
#include "experiments/running/record.hpp"
#include "experiments/running/results.hpp"
#include "experiments/running/run.hpp"
#include "experiments/sweeps/folder_lock.hpp"
#include "experiments/sweeps/marks.hpp"
#include "experiments/sweeps/reference_runs.hpp"
#include "experiments/sweeps/results_table.hpp"
#include "experiments/sweeps/rows.hpp"
#include "experiments/sweeps/run_folder.hpp"
#include "experiments/sweeps/slurm.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/resources.hpp"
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
  Sweep(Experiment experiment, const SweepOptions& options)
      : experiment_(std::move(experiment)), options_(options), paths_{options.out} {
    if (options.out.empty()) paths_.folder = "results" / (experiment_.file.empty() ? "sweep" : experiment_.file.stem());
    if (!options.gradescope.empty() && (students_.names().size() != 1 || (!is_marked_ && !experiment_.gives("expect"))))
      throw platforms::InputError("--gradescope takes one student's program, and its answers or a reference");
    is_marked_ |= !options.gradescope.empty();
  }

  int run() {
    if (options_.dry_run) {
      notices_.print();
      print_dry_run(experiment_, rows_, options_.json);
      return 0;
    }
    prepare_outputs();
    const FolderLock lock(paths_, about_experiment(experiment_, options_.command, paths_.folder), options_.overwrite);
    notices_.print();
    std::signal(SIGINT, say_how_to_resume);
    Journal journal(paths_.journal());
    collect_earlier_slurm_jobs(paths_, options_.slurm, journal);
    print_results(run_and_write(journal));
    return failed_ > 0 || (sheet_ && !sheet_->have_all_passed()) ? 1 : 0;
  }

 private:
  std::vector<Row> prepared_rows() {
    prepare_programs(experiment_, std::min(options_.jobs.value_or(usable_cores()), usable_cores()));
    return rows_of(experiment_, notices_, files_);
  }

  ResultsTable run_and_write(Journal& journal) {
    const RunRows run = [&](const std::vector<Row>& rows, std::optional<double> time_limit) {
      SweepOptions with_limit = options_;
      if (!with_limit.timeout) with_limit.timeout = time_limit;
      run_what_is_missing(rows, with_limit, journal);
    };
    const ReferenceRuns references(experiment_, journal, paths_.folder, run, notices_);
    for (Row& row : rows_)
      if (experiment_.answers.contains(row.index) && !row.is_skipped) row = row_for(point_of(experiment_, row), row);
    std::optional<MarkedPoints> marked;
    if (is_marked_) marked.emplace(experiment_, students_, references);

    reused_ = run_what_is_missing(rows_, options_, journal);
    const BaselineRuns baselines(experiment_, experiment_.reference.empty() ? rows_ : std::vector<Row>(), journal);
    run(baselines.unlisted(), baselines.time_limit());

    ResultsTable table(labels_, rows_.size());
    write_results([&](const Row& row) {
      Result result = row_result(experiment_, row, journal, paths_.folder);
      baselines.set_speedup(result, row);
      if (const Result* reference = references.at(row.index); reference && result.time)
        set_speedup_over_reference(result, point_of(experiment_, row), *reference);
      if ((is_marked_ || experiment_.is_class) && result.settings.contains("program"))
        result.student = students_.names()[students_.position_of(result.settings)];
      if (!options_.sort) table.add(result);
      return result;
    });
    if (marked) sheet_ = marked->sheet(journal, paths_.folder);
    sheet_ ? write_marks(paths_, *sheet_) : remove_marks(paths_);
    if (!options_.gradescope.empty())
      write_whole_file(options_.gradescope, [&](std::ostream& out) {
        out << json_line(gradescope_results(*sheet_, sheet_->students()[0])) << '\n';
      });
    options_.write_report(paths_.folder);
    return table;
  }

  void prepare_outputs() {
    if (!experiment_.file.empty()) files_.reads(experiment_.file, "the experiment");
    for (const auto& own : {paths_.records(), paths_.csv(), paths_.report(), paths_.journal(), paths_.about()})
      files_.writes(own, "where the results go");
    if (!experiment_.reference.empty()) files_.reads(experiment_.reference, "the reference");
    if (!options_.overwrite) check_keeps_class(paths_, students_.names(), options_.command);
    if (is_marked_) check_may_write_marks(paths_, students_.names());
    std::set<std::filesystem::path> folders{paths_.folder, paths_.state()};
    const std::filesystem::path own_folder = weakly_canonical(absolute(paths_.csv())).parent_path();
    const auto prepare = [&](const std::filesystem::path& file) {
      // The folder of results may be yet to come.
      const std::filesystem::path folder = weakly_canonical(absolute(file)).parent_path();
      if (folder != own_folder) check_can_write(file);
      folders.insert(folder);
    };
    if (!options_.gradescope.empty()) {
      files_.writes(options_.gradescope, "--gradescope");
      prepare(options_.gradescope);
    }
    for (const Row& row : rows_)
      if (row.writes_files) std::ranges::for_each(point_of(experiment_, row).workload->outputs(), prepare);
    std::ranges::for_each(folders, remove_partial_files);
  }

  bool has_kept_its_files(const Row& row) const {
    return is_file(paths_.folder / output_file_of(point_of(experiment_, row), row.key));
  }

  /// Gives the number of rows that were not missing.
  std::size_t run_what_is_missing(const std::vector<Row>& rows, const SweepOptions& options, Journal& journal) {
    std::vector<Row> missing;
    std::unordered_set<Key> queued;
    std::size_t finished = 0;
    for (const Row& row : rows) {
      if (row.is_skipped) continue;
      if (is_finished(experiment_, row, journal) && (row.role == Row::Role::own || has_kept_its_files(row)))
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

  void write_results(const std::function<Result(const Row&)>& result_of_row) {
    Columns columns;
    write_whole_file(paths_.records(), [&](std::ostream& out) {
      for (const Row& row : rows_) {
        const Result result = result_of_row(row);
        const Json record = record_of(result);
        out << json_line(record) << '\n';
        columns.add(record);
        take_note_of(result);
      }
    });
    write_whole_file(paths_.csv(), [&](std::ostream& out) {
      columns.write_csv_header(out);
      ResultsFolder(paths_.folder).for_each_record([&](const Json& record) { columns.write_csv_row(out, record); });
    });
  }

  void take_note_of(const Result& result) {
    for (const std::string& notice : result.notices) notices_.add(notice);
    if (result.is_ok()) return;
    const bool has_failed = result.status == Status::failed;
    ++(has_failed ? failed_ : skipped_);
    if (!has_failed || !prints_marks())
      (has_failed ? failures_ : skips_)
          .add(fmt::format("{} {}: {}", name_of(result.status), labels_.name(result), result.reason));
    else if (!prints_feedback() && failed_students_.insert(result.student).second)
      failures_.add(fmt::format("{} fails: {:.300}", result.student, result.reason));
  }

  bool prints_marks() const { return is_marked_ && !options_.json && !options_.own_table && !options_.sort; }
  bool prints_feedback() const { return prints_marks() && students_.names().size() == 1; }

  void print_results(ResultsTable table) {
    const ResultsFolder folder(paths_.folder);
    if (options_.json) {
      folder.for_each_sorted(options_.sort, [](const Json& record) { fmt::print("{}\n", json_line(record)); });
    } else if (options_.own_table) {
      fmt::print("{}", options_.own_table(paths_.folder));
    } else {
      if (options_.sort) table.add_sorted(folder, *options_.sort);
      for (const std::string& line : {printable(experiment_.title), labels_.constants()})
        if (!line.empty()) fmt::print("{}\n", line);
      fmt::print("\n{}{}\n",
                 prints_feedback() ? feedback_text(*sheet_, sheet_->students()[0]) + '\n'
                 : prints_marks()  ? sheet_text(*sheet_)
                                   : table.text(),
                 summary());
    }
    std::fflush(stdout);
    for (Notices* notices : {&notices_, &skips_, &failures_}) notices->print();
    if (options_.json || options_.own_table) fmt::print(stderr, "{}\n", summary());
  }

  std::string summary() const {
    std::string counts;
    for (const auto& [count, what] :
         {std::pair{rows_.size() - reused_ - skipped_ - failed_, is_marked_ ? "new" : "run"},
          {reused_, "reused"},
          {skipped_, "skipped"},
          {failed_, "failed"}})
      if (count > 0)
        counts += fmt::format("{} {} {}", counts.empty() ? ":" : ",",
                              platforms::format_count(static_cast<double>(count)), what);
    return fmt::format("{}{}. {} and report.html are in {}",
                       count_of(static_cast<double>(rows_.size()), is_marked_ ? "run" : "point"), counts,
                       is_marked_ ? "marks.csv, feedback/, results.csv" : "results.csv, results.jsonl",
                       printable(paths_.folder.string()));
  }

  Experiment experiment_;
  const SweepOptions& options_;
  ResultsPaths paths_;
  Notices notices_{"other points have further notices, which their records hold"},
      skips_{"more points were skipped, and results.csv says why"},
      failures_{"more points failed, and results.csv says why"};
  FilesInUse files_;
  std::vector<Row> rows_ = prepared_rows();
  PointLabels labels_{experiment_};
  Students students_{experiment_};
  bool is_marked_ = gives_marks(experiment_, students_);
  std::optional<MarkSheet> sheet_;
  std::set<std::string> failed_students_;
  std::size_t reused_ = 0, skipped_ = 0, failed_ = 0;
};

}  // namespace

int run_sweep(const Experiment& experiment, const SweepOptions& options) {
  int status = 0;
  with_shared_input(experiment.gives("program") && !options.dry_run,
                    [&] { status = Sweep(experiment, options).run(); });
  return status;
}

}  // namespace experiments
