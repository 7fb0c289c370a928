#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <string>

#include "experiments/lab/answer.hpp"

namespace experiments {

/// Gives each request a process of its own, a few at a time and within the limits. Any thread may call it.
class RequestRunner {
 public:
  /// The one that a request's process runs, which calls `answer_request`.
  static constexpr std::string_view command = "serve-request";

  /// Takes whole lines of the answer as they come, and between them nothing, several times a second. It says whether
  /// the visitor is still there.
  using Listener = std::function<bool(std::string_view lines)>;

  explicit RequestRunner(const LabLimits& limits) : limits_(limits) {}

  /// Gives an exit status of `answer_request`. Unless that is 0, the last line is `{"error": …}`.
  int run(std::string_view wanted, const std::string& request, const Listener& listener);
  /// Ends all requests soon. A signal handler may call it.
  void stop() { is_stopping_ = true; }

 private:
  class Turn;

  LabLimits limits_;
  std::atomic<bool> is_stopping_{false};
  std::mutex mutex_;
  std::condition_variable turn_ended_;
  /// In order of arrival. The first `limits_.jobs` run.
  std::list<const Turn*> turns_;
};

/// A line of JSON.
std::string error_line(std::string_view reason);

}  // namespace experiments
