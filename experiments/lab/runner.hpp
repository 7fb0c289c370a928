#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <string>

#include "experiments/lab/answer.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/subprocess.hpp"

namespace experiments {

/// Gives each request a process of its own, a few at a time and within the limits. Any thread may call it.
class RequestRunner {
 public:
  /// The one that a request's process runs, which calls `answer_request`.
  static constexpr std::string_view command = "serve-request";

  /// Takes whole lines of the answer as they come.
  using Listener = std::function<void(std::string_view lines)>;

  explicit RequestRunner(LabSetup setup) : setup_(std::move(setup)) {}

  /// Gives an exit status of `answer_request`. Unless that is 0, the last line is `{"error": …}`. The request ends as
  /// soon as the visitor closes the socket `connection`.
  int run(std::string_view wanted, const std::string& request, int connection, const Listener& listener);
  /// `shipped_offers`, from a process that has none of the parameters of the lab's own program.
  Json offers() const;
  /// Ends all requests soon. A signal handler may call it.
  void stop() { is_stopping_ = true; }

 private:
  class Turn;

  std::vector<std::string> words_for(std::string_view wanted, const std::filesystem::path& folder) const;

  LabSetup setup_;
  ScratchFolder builds_;
  std::atomic<bool> is_stopping_{false};
  std::mutex mutex_;
  std::condition_variable turn_ended_;
  /// In order of arrival. The first `setup_.jobs` run.
  std::list<const Turn*> turns_;
};

/// A line of JSON.
std::string error_line(std::string_view reason);

}  // namespace experiments
