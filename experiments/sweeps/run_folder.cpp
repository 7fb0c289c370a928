#include "experiments/sweeps/run_folder.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include "experiments/programs/program_words.hpp"
#include "experiments/sweeps/results_folder.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/standard_input.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

namespace fs = std::filesystem;

/// An empty file, by which a folder is known to be ours.
constexpr std::string_view own_mark = ".meshmul-run";

FilesRead copy_named_files(const Point& point, const fs::path& folder) {
  FilesRead copied;
  const std::vector<std::string> words = program_words(point);
  for (const fs::path file : std::span(words).subspan(1)) {
    if (file.is_absolute()) continue;
    copied.emplace_back(file, path_key(file));
    if (!is_file(file)) continue;
    if (*file.lexically_normal().begin() == "..")
      throw platforms::InputError(
          "the program works in a folder of its own, and would not find {}; give its whole path", file.string());
    create_directories((folder / file).parent_path());
    copy_file(file, folder / file, fs::copy_options::overwrite_existing);
  }
  return copied;
}

}  // namespace

fs::path output_file_of(const Point& point, Key key) {
  if (!point.workload->runs_once()) return {};
  const fs::path program = command_words(value_text(point.settings.at("program"))).front();
  return fs::path("runs") / fmt::format("{:.100}-{:016x}", program.stem().string(), key) / "output.txt";
}

RunFolder::RunFolder(const fs::path& results, const Point& point, Key key, RunOptions& options)
    : reads_files_(point.workload->runs_once()) {
  if (!reads_files_) return;
  options.output_file = absolute(results / output_file_of(point, key));
  const fs::path folder = options.output_file.parent_path();
  remove_all(folder);
  create_directories(folder);
  write_bytes(folder / own_mark, "");
  if (hides_users_files(point)) {
    options.working_folder = folder;
    copied_ = copy_named_files(point, folder);
    // A loop that prints for ever must not fill the marker's disk.
    constexpr rlim_t largest_file = rlim_t{256} << 20;
    const rlimit limit{largest_file, largest_file};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  redirect_stream(STDOUT_FILENO, options.output_file);
  dup2(STDOUT_FILENO, STDERR_FILENO);

  const bool needs_users_files = !hides_users_files(point) && !works_in_users_folder(point);
  try {
    private_.emplace(folder, ResultsPaths{results}.turns());
  } catch (const platforms::RunFailure&) {
    if (needs_users_files) throw;
  }
  if (needs_users_files) options.working_folder = private_->make_working_folder();
}

std::optional<FilesRead> RunFolder::finish() const {
  if (!private_) return reads_files_ ? std::nullopt : std::optional(FilesRead());
  FilesRead read = private_->finish();
  read.insert(read.end(), copied_.begin(), copied_.end());
  return read;
}

void remove_run_folders(const fs::path& runs) {
  std::error_code absent;
  for (const fs::path& folder : std::vector<fs::path>(fs::directory_iterator(runs, absent), {}))
    if (is_file(folder / own_mark)) remove_all(folder);
}

}  // namespace experiments
