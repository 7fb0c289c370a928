#include "experiments/sweeps/run_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "experiments/running/point.hpp"
#include "experiments/sweeps/results_folder.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/standard_input.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

namespace fs = std::filesystem;

/// An empty file, by which a folder is known to be ours.
constexpr std::string_view own_mark = ".meshmul-run";

FilesRead files_in_arguments(const Point& point) {
  FilesRead files;
  const std::vector<std::string> words = program_words(point);
  for (const std::string& word : std::span(words).subspan(1))
    files.emplace_back(file_of_argument(point, word), path_key(file_of_argument(point, word)));
  return files;
}

}  // namespace

fs::path output_file_of(const Point& point, Key key) {
  if (!point.workload->runs_once()) return {};
  const fs::path program = command_words(value_text(point.settings.at("program"))).front();
  const fs::path name = is_folder(program) ? real_path(program).filename() : program.stem();
  return fs::path("runs") / fmt::format("{:.50}-{:016x}", name.string(), key) / "output.txt";
}

RunFolder::RunFolder(const fs::path& results, const Point& point, Key key, RunOptions& options)
    : reads_any_file_(point.workload->runs_once() && !is_sandboxed(point)) {
  if (!point.workload->runs_once()) return;
  const fs::path output = absolute(results / output_file_of(point, key)), folder = output.parent_path();
  options.kept_folder = folder;
  remove_all(folder);
  create_directories(folder);
  write_bytes(folder / own_mark, "");
  if (hides_users_files(point)) named_ = files_in_arguments(point);
  redirect_stream(STDOUT_FILENO, output);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  if (is_sandboxed(point)) return;

  const bool needs_users_files = !hides_users_files(point) && !works_in_users_folder(point);
  try {
    private_.emplace(folder, ResultsPaths{results}.turns());
  } catch (const platforms::RunFailure&) {
    if (needs_users_files) throw;
  }
  if (needs_users_files) options.working_folder = private_->make_working_folder();
}

std::optional<FilesRead> RunFolder::finish() const {
  if (!private_) return reads_any_file_ ? std::nullopt : std::optional(named_);
  FilesRead read = private_->finish();
  read.insert(read.end(), named_.begin(), named_.end());
  return read;
}

void remove_run_folders(const fs::path& runs) {
  for (const fs::path& folder : list_folder(runs))
    if (is_file(folder / own_mark)) remove_all(folder);
}

}  // namespace experiments
