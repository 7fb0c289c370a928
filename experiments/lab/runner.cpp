#include "experiments/lab/runner.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "experiments/lab/answer.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/subprocess.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

constexpr std::chrono::milliseconds heartbeat{50};

}  // namespace

class RequestRunner::Turn {
 public:
  explicit Turn(RequestRunner& runner) : runner_(runner) {
    const std::scoped_lock lock(runner_.mutex_);
    runner_.turns_.push_back(this);
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    const std::scoped_lock lock(runner_.mutex_);
    runner_.turns_.remove(this);
    runner_.turn_ended_.notify_all();
  }

  /// Waits a few heartbeats for it.
  bool has_come() const {
    const auto& turns = runner_.turns_;
    std::unique_lock lock(runner_.mutex_);
    return runner_.turn_ended_.wait_for(lock, 4 * heartbeat, [&] {
      return std::distance(turns.begin(), std::ranges::find(turns, this)) < runner_.setup_.jobs;
    });
  }

 private:
  RequestRunner& runner_;
};

std::vector<std::string> RequestRunner::words_for(std::string_view wanted, const std::filesystem::path& folder) const {
  return {program_path(), std::string(command), std::string(wanted), folder, setup_.as_text()};
}

Json RequestRunner::offers() const {
  const CapturedOutput answer = run_captured(words_for(wants_offers, builds_.path()));
  if (answer.status != 0) throw platforms::RunFailure("the shipped studies cannot be read: {}", answer.text);
  return Json::parse(answer.text);
}

int RequestRunner::run(std::string_view wanted, const std::string& request, int connection,
                       const Listener& listener) try {
  const auto pass_on = [&](std::string_view lines) {
    if (is_stopping_) throw platforms::RunFailure("the lab has been stopped");
    if (pollfd hang_up{connection, POLLRDHUP, 0}; poll(&hang_up, 1, 0) > 0)
      throw platforms::RunFailure("the visitor has left");
    if (!lines.empty()) listener(lines);
  };
  const Turn turn(*this);
  while (!turn.has_come()) pass_on(wanted == wants_view ? "{\"progress\":null}\n" : "");

  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(setup_.seconds);
  const ScratchFolder folder(builds_.path());
  const MemoryFile input(request);
  // A fresh meshmul, since the fork of a process with threads can safely do little but exec. Its children die with it.
  PipedProcess process([&](int pipe) {
    return start_program(words_for(wanted, folder.path()), {input.descriptor(), pipe, -1});
  });
  for (std::string text; !process.has_output(heartbeat.count()) || process.read_into(text);) {
    if (std::chrono::steady_clock::now() > deadline)
      throw platforms::RunFailure("this takes longer than the lab's limit of {} s; try a smaller run", setup_.seconds);
    const std::size_t whole_lines = text.rfind('\n') + 1;
    pass_on(std::string_view(text).substr(0, whole_lines));
    text.erase(0, whole_lines);
  }
  const int status = process.wait();
  if (!WIFEXITED(status) || WEXITSTATUS(status) > request_refused)
    throw platforms::RunFailure("the run crashed ({})", describe_status(status));
  return WEXITSTATUS(status);
} catch (const platforms::RunFailure& failure) {
  listener(error_line(failure.what()));
  return request_failed;
}

std::string error_line(std::string_view reason) { return json_line({{"error", reason}}) + '\n'; }

}  // namespace experiments
