#include "experiments/programs/recorded_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <string>

#include "experiments/programs/passed_output.hpp"
#include "experiments/programs/source_lines.hpp"
#include "experiments/running/result.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/subprocess.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"
#include "simulator/mpi/recording/format.hpp"

namespace experiments {
namespace {

constexpr std::string_view file_name = "sanitizer", error_start = "AddressSanitizer: ";

/// Takes a frame such as `#0 0x55d in main /home/ring.c:41`, unless it is in a library.
std::string own_line_in(std::string_view frame) {
  const std::size_t colon = frame.rfind(':');
  if (!frame.starts_with('#') || colon == std::string_view::npos || !platforms::to_number(frame.substr(colon + 1)) ||
      frame.find("/libsanitizer/") != std::string_view::npos || frame.find(" /usr/include/") != std::string_view::npos)
    return "";
  const std::size_t start = frame.find_last_of(" /", colon) + 1;
  return fmt::format(" at line {} of {}", frame.substr(colon + 1), printable(frame.substr(start, colon - start)));
}

// The recorder is loaded before the sanitizer, and Open MPI leaks.
std::string sanitizer_options(const std::filesystem::path& folder) {
  return fmt::format("verify_asan_link_order=0:detect_leaks=0:log_path=\"{}\"", (folder / file_name).string());
}

std::string sanitizer_report(const std::filesystem::path& folder) {
  for (const std::filesystem::path& file : list_folder(folder)) {
    const std::string report = file.stem() == file_name ? read_bytes(file) : "";
    const std::size_t start = report.find(error_start);
    if (start == std::string::npos) continue;
    const std::string_view body = std::string_view(report).substr(start, report.find("\nSUMMARY", start) - start);
    std::string line, lines;
    for (const std::string_view text : platforms::split(body, '\n')) {
      if (line.empty()) line = own_line_in(platforms::trim(text));
      if (!text.empty()) lines += "\n  " + printable(text);
    }
    const std::string_view error = body.substr(error_start.size());
    const std::size_t end = std::min({error.find(" on "), error.find(':'), error.find('\n')});
    return fmt::format("a memory error{}: {}{}", line, printable(error.substr(0, end)), lines);
  }
  return "";
}

namespace recording = simulator::recording;

constexpr std::string_view recorder_library = "libmeshmul-recorder.so";

// A script starts each rank, since mpirun and env would take some of the program's words for their own.
// The library goes by its name alone, since LD_PRELOAD cannot hold a path with spaces.
std::string rank_script(const RealRun& run, const std::filesystem::path& folder) {
  std::string script =
      fmt::format("export {}={} PYTHONDONTWRITEBYTECODE=1\n", recording::folder_variable, shell_word(folder.string()));
  const auto put_first = [&](std::string_view variable, const std::string& value) {
    script += fmt::format("export {0}={1}\"${{{0}:+:${0}}}\"\n", variable, shell_word(value));
  };
  if (!run.working_folder.empty()) script += fmt::format("cd {} || exit\n", shell_word(run.working_folder.string()));
  put_first("PYTHONPATH", resource_folder("python"));
  if (run.counts_python) put_first("PYTHONPATH", resource_folder("python") / "counting");
  put_first("ASAN_OPTIONS", sanitizer_options(folder));
  put_first("LD_LIBRARY_PATH", resource_folder("mpi"));
  put_first("LD_PRELOAD", std::string(recorder_library));
  return script + "exec " + command_text(run.words) + '\n';
}

void check_mpirun_is_open_mpis() {
  static const std::string version = run_captured({"mpirun", "--version"}, open_mpi_defaults()).text;
  if (version.find("open-mpi.org") == std::string::npos)
    throw platforms::InputError(
        "the mpirun on the PATH is not Open MPI's, but {}; put Open MPI's first, since only it can be recorded",
        version.find("HYDRA") != std::string::npos ? "MPICH's" : "another MPI's");
}

// A rank writes its calls only if it reaches its end.
std::string cause_of_failure(const RealRun& run, const std::filesystem::path& folder, int status) {
  if (std::string report = sanitizer_report(folder); !report.empty()) return report;
  std::string cause = describe_status(status);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 128 + SIGSEGV && run.counts_arithmetic)
    return fmt::format("{}\n  {}", cause, sanitizer_advice);
  for (int rank = 0; rank < run.ranks; ++rank)
    if (const auto file = folder / std::to_string(rank);
        is_file(file) && read_bytes(file).find("\nFinalize ") == std::string::npos)
      return fmt::format("{}; rank {} ended without MPI_Finalize", cause, rank);
  return cause;
}

void launch(const RealRun& run, const std::filesystem::path& folder) {
  const ScratchFolder scratch;
  write_bytes(scratch.path() / "rank", rank_script(run, folder));
  std::vector<std::string> words{"mpirun", "--bind-to", "none", "-n", std::to_string(run.ranks)};
  if (run.timeout > 0) words.insert(words.end(), {"--timeout", fmt::format("{:.0f}", std::ceil(run.timeout))});
  words.insert(words.end(), {"/bin/sh", scratch.path() / "rank"});
  const auto start = std::chrono::steady_clock::now();
  std::vector<std::string> defaults = open_mpi_defaults();
  defaults.emplace_back("OMP_NUM_THREADS=1");  // a rank is one processor
  const PassedOutput output;
  const int status = wait_for_program(start_program(words, {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}, defaults));
  if (is_file(folder / recording::mpich_file))
    throw platforms::InputError(
        "{} was built for MPICH; give its source, or build it with Open MPI, whose mpicc must "
        "be first on the PATH",
        platforms::in_quotes(run.command));
  if (status == 0) return;
  if (run.timeout > 0 && std::chrono::steady_clock::now() - start >= std::chrono::duration<double>(run.timeout))
    throw platforms::RunFailure("the program ran out of time under Open MPI, after {} s", run.timeout);
  throw platforms::RunFailure("the program failed under Open MPI: {}", cause_of_failure(run, folder, status));
}

/// Turns each `address OFFSET EXECUTABLE` into `site LINE FILE`.
void name_sites(std::vector<std::string>& ranks) {
  constexpr std::string_view start = "address ";
  const auto declarations_in = [](std::string_view text) { return text.substr(0, text.find("\nInit ")); };
  std::map<std::string, std::set<std::uintptr_t>> addresses;
  for (const std::string& text : ranks)
    for (const std::string_view line : platforms::split(declarations_in(text), '\n'))
      if (line.starts_with(start))
        addresses[std::string(line.substr(line.find(' ', start.size()) + 1))].insert(
            std::strtoull(line.data() + start.size(), nullptr, 10));

  std::map<std::string, std::string, std::less<>> named;
  for (const auto& [file, offsets] : addresses) {
    std::vector<simulator::CallSite> calls;
    for (const std::uintptr_t offset : offsets) calls.push_back({.address = offset});
    const auto sites = with_source_lines(calls, is_file(file) ? read_bytes(file) : "");
    for (std::size_t at = 0; at < calls.size(); ++at)
      named[fmt::format("{}{} {}", start, calls[at].address, file)] =
          fmt::format("site {} {}", sites[at].line, printable(sites[at].file));
  }
  for (std::string& text : ranks) {
    std::vector<std::string_view> lines = platforms::split(declarations_in(text), '\n');
    for (std::string_view& line : lines)
      if (const auto site = named.find(line); site != named.end()) line = site->second;
    text.replace(0, declarations_in(text).size(), fmt::format("{}", fmt::join(lines, "\n")));
  }
}

}  // namespace

void check_can_record(int ranks, std::string_view why) {
  if (!is_file(resource_folder("mpi") / recorder_library) || !is_on_path("mpirun"))
    throw platforms::InputError(
        "{}, so it needs Open MPI, which this build lacks; install openmpi-bin and libopenmpi-dev, and build again",
        why);
  check_mpirun_is_open_mpis();
  if (ranks > recording::most_ranks)
    throw platforms::UnsupportedSetting("{}, so it runs as real processes, at most {} and not {}; lower p", why,
                                        recording::most_ranks, platforms::format_count(ranks));
}

std::string record(const RealRun& run) {
  const ScratchFolder scratch;
  launch(run, scratch.path());
  if (std::filesystem::is_empty(scratch.path()))
    throw platforms::InputError("{} never called MPI_Init of Open MPI's shared library, so there is nothing to time",
                                platforms::in_quotes(run.command));
  std::vector<std::string> ranks;
  std::uintmax_t bytes = 0;
  for (int rank = 0; rank < run.ranks; ++rank) {
    const std::filesystem::path file = scratch.path() / std::to_string(rank);
    if (!is_file(file))
      throw platforms::RunFailure("rank {} left no recording; it ended with _exit, or the disk is full", rank);
    bytes += file_size(file);
    if (bytes > recording::most_bytes)
      throw platforms::RunFailure("the program makes more MPI calls than fit in a recording of {}",
                                  platforms::format_bytes(recording::most_bytes));
    ranks.push_back(read_bytes(file));
  }
  name_sites(ranks);
  return recording::write_recording({run.ranks, run.counts_arithmetic, printable(run.command)}, ranks);
}

std::optional<int> ranks_of_recording(const std::filesystem::path& file) {
  std::error_code unreachable;
  if (!is_regular_file(file, unreachable)) return std::nullopt;
  std::string start(100, '\0');
  start.resize(std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  if (!recording::is_recording(start)) return std::nullopt;
  try {
    return recording::ranks_in(start);
  } catch (const std::invalid_argument& damage) {
    throw platforms::InputError("the recording {} {}", file.string(), damage.what());
  }
}

ProgramTraits checked_traits_of(std::string_view text, std::string_view name) {
  ProgramTraits traits;
  std::vector<std::string>& notices = traits.notices;
  std::set<std::string> untimed;
  bool took_chances = false;
  try {
    const recording::Recording parts = recording::split_recording(text);
    recording::check_sum(text);
    traits.counts_arithmetic = true;
    for (const std::string_view rank : parts.ranks) {
      recording::RankLines lines = recording::read_rank(rank, [&](const recording::RecordedCall& call, const auto&) {
        traits.declares_flops |= call.name == "flops";
      });
      untimed.merge(lines.untimed);
      took_chances |= lines.took_chances;
      traits.counts_arithmetic &= parts.header.counts_arithmetic || lines.counted_python;
    }
    traits.lists_uncounted_work = parts.header.version > 1;
  } catch (const std::invalid_argument& damage) {
    throw platforms::InputError("{} {}", name, damage.what());
  }
  if (!untimed.empty())
    notices.push_back(printable(
        fmt::format("these calls cannot be timed from a recording, and are left out: {}", fmt::join(untimed, "; "))));
  if (took_chances)
    notices.emplace_back(
        "the program polls, locks or receives from any source, so this time holds only for the order that its "
        "messages took under Open MPI");
  return traits;
}

}  // namespace experiments
