#include "experiments/system/child.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <new>

#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::RunFailure;

constexpr std::string_view out_of_memory = "out of memory; try --no-arithmetic, --network ideal or fewer processors";
constexpr int out_of_memory_status = 125;

/// The last byte of an answer.
enum AnswerKind : char { returned = 1, unsupported, bad_input, failed };

// Ends without tearing anything down, which would take SimGrid longer than many a run.
[[noreturn]] void answer_and_end(const std::function<std::string()>& work, int answer_pipe) noexcept {
  // An exception could not leave an actor.
  std::set_new_handler([] { _exit(out_of_memory_status); });
  const std::string answer = answer_of(work);
  std::FILE* out = fdopen(answer_pipe, "w");
  std::fflush(stdout);
  std::fwrite(answer.data(), 1, answer.size(), out);
  std::fflush(nullptr);
  _exit(std::ferror(out) == 0 ? 0 : 1);
}

// SimGrid's reason for an abort, without its log prefix and backtrace.
std::string abort_reason_in(std::string_view errors) {
  std::string_view line = platforms::split(platforms::trim(errors.substr(0, 4096)), '\n').front();
  if (const auto prefix = line.rfind("] "); line.starts_with('[') && prefix != std::string_view::npos)
    line.remove_prefix(prefix + 2);
  return std::string(line);
}

}  // namespace

std::string answer_of(const std::function<std::string()>& work) {
  try {
    return work() + static_cast<char>(returned);
  } catch (const platforms::UnsupportedSetting& error) {
    return error.what() + std::string(1, unsupported);
  } catch (const platforms::InputError& error) {
    return error.what() + std::string(1, bad_input);
  } catch (const std::bad_alloc&) {
    _exit(out_of_memory_status);
  } catch (const std::exception& error) {
    return error.what() + std::string(1, failed);
  }
}

std::string value_of_answer(std::string answer) {
  const char kind = answer.back();
  answer.pop_back();
  if (kind == returned) return answer;
  if (kind == unsupported) throw platforms::UnsupportedSetting("{}", answer);
  if (kind == bad_input) throw platforms::InputError("{}", answer);
  throw RunFailure("{}", answer);
}

Child::Child(const std::function<std::string()>& work, bool shares_errors)
    : process_([&](int pipe) {
        const pid_t child =
            start_process({STDIN_FILENO, STDOUT_FILENO, shares_errors ? STDERR_FILENO : errors_.descriptor()}, SIGKILL);
        if (child == 0) answer_and_end(work, pipe);
        return child;
      }) {}

void Child::report_crash(int status) const {
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) throw RunFailure("killed, most likely {}", out_of_memory);
  if (WIFEXITED(status) && WEXITSTATUS(status) == out_of_memory_status) throw RunFailure("{}", out_of_memory);
  const std::string words = abort_reason_in(read_bytes(errors_.path()));
  throw Crash("crashed ({}){}{}", WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "ended early",
              words.empty() ? "" : ": ", words);
}

std::string Child::answer(const std::function<void()>& meanwhile) {
  constexpr int milliseconds = 200;
  while (meanwhile && !process_.has_output(milliseconds)) meanwhile();
  while (!take_output()) continue;
  const int status = process_.wait();
  if (status != 0 || answer_.empty()) report_crash(status);
  return value_of_answer(std::move(answer_));
}

}  // namespace experiments
