#include "experiments/programs/marked_program.hpp"

#include <unistd.h>

#include "experiments/programs/other_orders.hpp"
#include "experiments/programs/program_words.hpp"
#include "experiments/programs/worker_run.hpp"
#include "experiments/settings/placeholders.hpp"
#include "experiments/settings/program_file.hpp"
#include "experiments/system/standard_input.hpp"
#include "experiments/system/terminal.hpp"

namespace experiments {
namespace {

// A single run has no folder of results, and must replace nothing.
void keep_written_files(const std::filesystem::path& folder) {
  if (list_folder(folder).empty()) return;
  std::filesystem::create_directories("results");
  std::string kept = "results/files";
  for (int number = 2; !std::filesystem::create_directory(kept); ++number)
    kept = fmt::format("results/files-{}", number);
  copy(folder, kept, std::filesystem::copy_options::recursive);
  print_notice("the files that the program wrote are in " + kept);
}

class MarkedProgram final : public Workload {
 public:
  MarkedProgram(std::shared_ptr<const Program> program, Marking marking)
      : program_(std::move(program)), marking_(std::move(marking)) {}

  std::string describe(int p) const override { return program_->describe(p); }
  platforms::MachineRequest machine_request(int p) const override { return program_->machine_request(p); }
  const algorithms::Plan* plan() const override { return program_->plan(); }
  void prepare(const Point& point) const override { program_->prepare(point); }
  std::optional<PoolTask> preparation(const Point& point) const override { return program_->preparation(point); }
  std::string_view built(const Point& point) const override { return program_->built(point); }
  HostCost host_cost(const Point& point) const override { return program_->host_cost(point); }
  std::vector<std::filesystem::path> outputs() const override { return program_->outputs(); }
  double fraction_done(const Point& point, const RunProgress& progress) const override {
    return program_->fraction_done(point, progress);
  }

  void check(const Point& point) const override {
    program_->check(point);
    if (!marking_.answer) return;
    marking_.answer->check(point.settings);
    for (const std::filesystem::path& file : named_files(point))
      if (lies_in(real_path(file_of_argument(point, file)), real_path(marking_.answer->path())))
        throw platforms::InputError("the program's arguments name {}, which is its answer", file.string());
  }

  std::vector<Fact> facts(const Result& result) const override {
    std::vector<Fact> facts = program_->facts(result);
    if (marking_.answer && (result.is_ok() || result.mistakes.empty()))
      facts.push_back({"Check", result.is_ok() ? "the output is as expected" : "the output is WRONG"});
    return facts;
  }

  // With an answer, another order may print what it likes as long as that is right.
  Run run(const Point& point, const RunOptions& options) const override {
    if (!marking_.answer) return run_once(point, options, true);
    Point once = point;
    if (once.given.contains("orders")) once.given["orders"] = 0.0;
    const OtherOrders other_orders(program_->setup().orders, [&](Order order) {
      if (order.seed > 0) once.given["order_seed"] = static_cast<double>(order.seed);
      const Result result = run_once(once, options, false).result;
      return Trial{!result.races.empty(), result.reason};
    });
    Run run = run_once(once, options, true);
    other_orders.add_to(run.result, program_->setup().checks);
    return run;
  }

 private:
  Run run_once(const Point& point, const RunOptions& options, bool keeps_files) const {
    if (const auto text = placed_input(point.settings))
      redirect_stream(STDIN_FILENO, MemoryFile(*text).path());
    else if (!marking_.input.empty())
      redirect_stream(STDIN_FILENO, marking_.input);
    if (!marking_.supervision) return program_->run(point, options);

    Supervision supervision = *marking_.supervision;
    std::optional<ScratchFolder> scratch;
    if (hides_users_files(point)) {
      supervision.folder =
          options.kept_folder.empty() || !keeps_files ? scratch.emplace().path() : options.kept_folder / "files";
      fill_folder(supervision.folder, point);
    }
    if (supervision.sandbox) add_files_of_run(*supervision.sandbox, point, options);
    auto [run, printed] = run_in_worker(*program_, point, options, supervision);

    if (!options.kept_folder.empty() && !marking_.answer)
      write_bytes(options.kept_folder / standard_output_file, printed);
    if (scratch && keeps_files) keep_written_files(scratch->path());
    if (!run.result.is_ok() || !marking_.answer) return std::move(run);
    if (const std::string fault =
            marking_.answer->fault_in(printed, supervision.folder, *run.result.time, point.settings);
        !fault.empty()) {
      run.result.status = Status::failed;
      run.result.reason = "wrong answer: " + printable(fault);
    }
    return std::move(run);
  }

  /// Those in its arguments, but for files that it is to write and those that the data has.
  std::vector<std::filesystem::path> named_files(const Point& point) const {
    const std::vector<std::string> words = program_words(point);
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path file : std::span(words).subspan(1)) {
      const bool is_expected = marking_.answer && marking_.answer->has_file(file);
      const bool is_data = file.is_relative() && !marking_.data.empty() && is_file(marking_.data / file);
      if (is_file(file_of_argument(point, file)) && !is_expected && !is_data) files.push_back(file);
    }
    return files;
  }

  // The data comes last, so that it replaces a student's files of the same names.
  void fill_folder(const std::filesystem::path& folder, const Point& point) const {
    create_directories(folder);
    if (const std::string own = program_words(point)[0]; is_folder(own))
      copy_folder_for_run(own, folder, Links::only_within, point.limits.file_bytes);
    for (const std::filesystem::path& file : named_files(point)) {
      if (file.is_absolute()) continue;
      if (*file.lexically_normal().begin() == "..")
        throw platforms::InputError(
            "the program works in a folder of its own, and would not find {}; give its whole path", file.string());
      copy_for_run(file_of_argument(point, file), folder / file);
    }
    if (!marking_.data.empty()) copy_folder_for_run(marking_.data, folder, Links::follow, INFINITY);
  }

  void add_files_of_run(Sandbox& sandbox, const Point& point, const RunOptions& options) const {
    std::ranges::copy_if(named_files(point), std::back_inserter(sandbox.readable), &std::filesystem::path::is_absolute);
    // Such as the machine's file, which the worker reads.
    for (const auto& file : point.input_files)
      if (is_file(file) && file != program_file(value_text(point.settings.at("program"))) &&
          !(marking_.answer && file == marking_.answer->path()))
        sandbox.readable.push_back(file);
    sandbox.secret.push_back(options.kept_folder.parent_path().parent_path());
  }

  std::shared_ptr<const Program> program_;
  Marking marking_;
};

}  // namespace

std::shared_ptr<const Workload> with_marking(std::shared_ptr<const Program> program, Marking marking) {
  if (marking.input.empty() && !marking.supervision) return program;
  return std::make_shared<MarkedProgram>(std::move(program), std::move(marking));
}

}  // namespace experiments
