// Giving a program its input and its data, and comparing what it prints and writes with the answer.
#include <unistd.h>

#include "experiments/programs/other_orders.hpp"
#include "experiments/programs/program.hpp"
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

/// The files that the program's arguments name, except those that it must write and those in the data.
std::vector<std::filesystem::path> named_files(const Point& point, const Marking& marking) {
  const std::vector<std::string> words = program_words(point);
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path file : std::span(words).subspan(1)) {
    const bool is_expected = marking.answer && marking.answer->has_file(file);
    const bool is_data = file.is_relative() && !marking.data.empty() && is_file(marking.data / file);
    if (is_file(file_of_argument(point, file)) && !is_expected && !is_data) files.push_back(file);
  }
  return files;
}

// The data comes last, so that it replaces a student's files of the same names.
void fill_folder(const std::filesystem::path& folder, const Point& point, const Marking& marking) {
  create_directories(folder);
  if (const std::string own = program_words(point)[0]; is_folder(own))
    copy_folder_for_run(own, folder, Links::only_within, point.limits.file_bytes);
  for (const std::filesystem::path& file : named_files(point, marking)) {
    if (file.is_absolute()) continue;
    if (*file.lexically_normal().begin() == "..")
      throw platforms::InputError(
          "the program works in a folder of its own, and would not find {}; give its whole path", file.string());
    copy_for_run(file_of_argument(point, file), folder / file);
  }
  if (!marking.data.empty()) copy_folder_for_run(marking.data, folder, Links::follow, INFINITY);
}

void add_files_of_run(Sandbox& sandbox, const Point& point, const Marking& marking, const RunOptions& options) {
  std::ranges::copy_if(named_files(point, marking), std::back_inserter(sandbox.readable),
                       &std::filesystem::path::is_absolute);
  // Such as the machine's file, which the worker reads.
  for (const auto& file : point.input_files)
    if (is_file(file) && file != program_file(value_text(point.settings.at("program"))) &&
        !(marking.answer && file == marking.answer->path()))
      sandbox.readable.push_back(file);
  sandbox.secret.push_back(options.kept_folder.parent_path().parent_path());
}

}  // namespace

void Marking::check(const Point& point) const {
  if (!answer) return;
  answer->check(point.settings);
  for (const std::filesystem::path& file : named_files(point, *this))
    if (lies_in(real_path(file_of_argument(point, file)), real_path(answer->path())))
      throw platforms::InputError("the program's arguments name {}, which is its answer", file.string());
}

// With an answer, another order may print what it likes as long as that is right.
Run Program::run(const Point& point, const RunOptions& options) const {
  if (!setup_.marking.answer) return run_and_mark(point, options, true);
  Point once = point;
  if (once.given.contains("orders")) once.given["orders"] = 0.0;
  const OtherOrders other_orders(setup_.orders, [&](Order order) {
    if (order.seed > 0) once.given["order_seed"] = static_cast<double>(order.seed);
    const Result result = run_and_mark(once, options, false).result;
    return Trial{!result.races.empty(), result.reason};
  });
  Run run = run_and_mark(once, options, true);
  other_orders.add_to(run.result, setup_.checks);
  return run;
}

Run Program::run_and_mark(const Point& point, const RunOptions& options, bool keeps_files) const {
  const Marking& marking = setup_.marking;
  if (const auto text = placed_input(point.settings))
    redirect_stream(STDIN_FILENO, MemoryFile(*text).path());
  else if (!marking.input.empty())
    redirect_stream(STDIN_FILENO, marking.input);
  if (!marking.supervision) return simulate(point, options);

  Supervision supervision = *marking.supervision;
  std::optional<ScratchFolder> scratch;
  if (hides_users_files(point)) {
    supervision.folder =
        options.kept_folder.empty() || !keeps_files ? scratch.emplace().path() : options.kept_folder / "files";
    fill_folder(supervision.folder, point, marking);
  }
  if (supervision.sandbox) add_files_of_run(*supervision.sandbox, point, marking, options);
  auto [run, printed] = run_in_worker(*this, point, options, supervision);

  if (!options.kept_folder.empty() && !marking.answer) write_bytes(options.kept_folder / standard_output_file, printed);
  if (scratch && keeps_files && point.keeps_written_files) keep_written_files(scratch->path());
  if (!run.result.is_ok() || !marking.answer) return std::move(run);
  if (const std::string fault = marking.answer->fault_in(printed, supervision.folder, *run.result.time, point.settings);
      !fault.empty()) {
    run.result.status = Status::failed;
    run.result.reason = "wrong answer: " + printable(fault);
  }
  return std::move(run);
}

}  // namespace experiments
