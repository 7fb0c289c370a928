#include "experiments/system/standard_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <optional>

#include "experiments/system/subprocess.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/quantity.hpp"

namespace experiments {
namespace {

struct InputArrived {};

bool awaits_input = false;
std::optional<MemoryFile> kept_input;

bool input_is_ready() {
  pollfd request{STDIN_FILENO, POLLIN, 0};
  return poll(&request, 1, 0) > 0;
}

void keep_input() {
  std::string text;
  std::array<char, 65536> piece;
  for (ssize_t count = 0; (count = read(STDIN_FILENO, piece.data(), piece.size())) > 0;)
    if (text.append(piece.data(), count).size() > platforms::limits::data_file_bytes)
      throw platforms::InputError("the standard input is longer than the limit of {}",
                                  platforms::format_bytes(platforms::limits::data_file_bytes));
  kept_input.reset();
  if (!text.empty()) kept_input.emplace(text);
  awaits_input = false;
}

}  // namespace

void with_shared_input(bool is_wanted, const std::function<void()>& work) {
  struct stat status {};
  awaits_input = is_wanted && fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
  try {
    watch_for_input();
    work();
  } catch (const InputArrived&) {
    keep_input();
    work();
  }
}

std::filesystem::path shared_input() { return kept_input ? kept_input->path() : ""; }

void watch_for_input() {
  if (awaits_input && input_is_ready()) throw InputArrived{};
}

void open_shared_input() {
  if (std::array<int, 2> silent{}; awaits_input && pipe(silent.data()) == 0)
    dup2(silent[0], STDIN_FILENO);
  else
    redirect_stream(STDIN_FILENO, kept_input ? kept_input->path() : "/dev/null");
}

void redirect_stream(int stream, const std::filesystem::path& file) {
  std::fflush(nullptr);
  const int opened =
      open(file.c_str(), stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0666);
  if (opened < 0) throw platforms::RunFailure("cannot open {}: {}", file.string(), std::strerror(errno));
  dup2(opened, stream);
  close(opened);
}

}  // namespace experiments
