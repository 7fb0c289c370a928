#include "experiments/sweeps/slurm_client.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <optional>
#include <thread>

#include "experiments/system/files.hpp"
#include "experiments/system/subprocess.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments::slurm {
namespace {

using namespace std::chrono_literals;
using TaskStates = std::map<std::size_t, TaskState>;

struct Reply {
  bool succeeded;
  /// Standard output and error together.
  std::string text;

  bool says(std::string_view words) const { return text.find(words) != std::string::npos; }
  bool timed_out() const { return !succeeded && (says("timed out") || says("Unable to contact")); }
  std::string reason() const {
    std::string line(platforms::trim(text).substr(0, 400));
    std::ranges::replace(line, '\n', ' ');
    return line;
  }
};

// SQUEUE_PARTITION and its like are the user's filters for their own listings, and would hide our job.
Reply ask(const std::vector<std::string>& words) {
  std::vector<std::string> command{"/usr/bin/env"};
  for (char** variable = environ; *variable != nullptr; ++variable)
    if (const std::string_view text = *variable; text.starts_with("SQUEUE_"))
      command.insert(command.end(), {"-u", std::string(text.substr(0, text.find('=')))});
  command.insert(command.end(), words.begin(), words.end());
  const CapturedOutput transcript = run_captured(command);
  if (transcript.never_started())
    throw platforms::InputError("--slurm needs {}, which is not on the PATH; run this on the cluster's login node",
                                words[0]);
  return {transcript.status == 0, transcript.text};
}

// A busy or restarting controller misses some requests.
Reply ask_with_retries(const std::vector<std::string>& words, std::chrono::seconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (auto pause = 1s;; pause = std::min(2 * pause, 30s)) {
    Reply reply = ask(words);
    if (reply.succeeded || reply.says("Invalid job id") || std::chrono::steady_clock::now() > deadline) return reply;
    if (pause == 1s) print_notice(fmt::format("{} failed, and is tried again: {}", words[0], reply.reason()));
    std::this_thread::sleep_for(pause);
  }
}

std::optional<std::size_t> number_after(const std::string& text, const std::string& name) {
  const auto at = text.find(name);
  std::size_t number = 0;
  if (at == std::string::npos || std::sscanf(text.c_str() + at + name.size(), " = %zu", &number) != 1)
    return std::nullopt;
  return number;
}

/// As `sbatch --parsable` prints it: `number`, or `number;cluster`.
struct JobId {
  explicit JobId(std::string_view text) {
    const auto parts = platforms::split(platforms::trim(text), ';');
    if (platforms::to_number(parts[0])) number = parts[0];
    if (parts.size() > 1) cluster_option = fmt::format("--clusters={}", parts[1]);
  }

  std::string number, cluster_option;
};

std::filesystem::path id_file(const std::filesystem::path& folder) { return folder / "job.id"; }

}  // namespace

std::size_t largest_array() {
  const Reply reply = ask_with_retries({"scontrol", "show", "config"}, 15s);
  if (!reply.succeeded) throw platforms::RunFailure("scontrol failed: {}\nIs Slurm running?", reply.reason());
  const std::size_t indices = number_after(reply.text, "MaxArraySize").value_or(0);
  const std::size_t largest = std::min(indices, number_after(reply.text, "max_array_tasks").value_or(indices));
  if (largest == 0) throw platforms::RunFailure("this cluster allows no job arrays; run the sweep without --slurm");
  return largest;
}

Submission submit(const std::filesystem::path& script, std::vector<std::string> options) {
  options.insert(options.begin(), {"sbatch", "--parsable"});
  options.push_back(script.string());
  const Reply reply = ask(options);
  if (reply.timed_out())
    throw platforms::RunFailure(
        "sbatch failed: {}\nThe job may have been submitted; the same command finds out, and goes on.", reply.reason());
  if (!reply.succeeded) throw platforms::InputError("sbatch failed: {}\nMend the options in --sbatch.", reply.reason());
  for (const std::string_view line : platforms::split(reply.text, '\n'))
    if (const JobId id(line); !id.number.empty()) {
      write_whole_file(id_file(script.parent_path()), [&](std::ostream& out) { out << line << '\n'; });
      return {id.number,
              fmt::format("scancel {}{}{}", id.cluster_option, id.cluster_option.empty() ? "" : " ", id.number)};
    }
  throw platforms::InputError("sbatch gave no job's number: {}\nMend the options in --sbatch.", reply.reason());
}

bool TaskState::has_ended() const {
  constexpr auto endings = std::to_array<std::string_view>({"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "DEADLINE",
                                                            "OUT_OF_MEMORY", "NODE_FAIL", "BOOT_FAIL", "PREEMPTED"});
  return std::ranges::find(endings, name) != endings.end();
}

TaskStates task_states(const std::filesystem::path& folder) {
  const std::string name = folder.filename();
  std::string submitted;
  std::getline(std::ifstream(id_file(folder)), submitted);
  const JobId id(submitted);
  std::vector<std::string> words{"squeue",
                                 "--noheader",
                                 "--all",
                                 "--array",
                                 "--states=all",
                                 "--format=%K %T %j %o",
                                 id.number.empty() ? "--name=" + name : "--jobs=" + id.number};
  if (!id.cluster_option.empty()) words.push_back(id.cluster_option);

  constexpr std::string_view advice = "The job may go on, and the same command collects its results.";
  const Reply reply = ask_with_retries(words, 30min);
  if (reply.says("Invalid job id")) return {};
  if (!reply.succeeded) throw platforms::RunFailure("squeue failed: {}\n{}", reply.reason(), advice);
  TaskStates states;
  bool number_reused = false;
  for (const std::string_view line : platforms::split(reply.text, '\n')) {
    const auto cells = platforms::words_of(line);
    if (cells.size() < 3) continue;
    const auto task = platforms::to_number(cells[0]);
    if (task && line.find(name) != std::string_view::npos)
      states[static_cast<std::size_t>(*task)] = {std::string(cells[1])};
    number_reused = number_reused || task || cells[0] == "N/A";
  }
  // An empty listing does not prove that the job has ended.
  if (states.empty() && !number_reused && !id.number.empty())
    throw platforms::RunFailure("squeue does not list job {}, nor say that it has ended\n{} If it is gone, delete {}.",
                                id.number, advice, id_file(folder).string());
  return states;
}

}  // namespace experiments::slurm
