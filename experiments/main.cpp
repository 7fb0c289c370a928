#include <fmt/core.h>

#include <fcntl.h>
#include <unistd.h>
#include <cstdio>
#include <cstring>

#include "experiments/cli/command.hpp"
#include "experiments/cli/options.hpp"
#include "platforms/base/errors.hpp"

namespace {

int fail(const char* message, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "meshmul: %s\n", message);
  return status;
}

// Otherwise the next file to be opened would take a closed stream's number, and get what is printed.
// Opened for reading, it still refuses to be written.
void keep_standard_streams_open() {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream)
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
}

}  // namespace

int main(int count, char** words) {
  keep_standard_streams_open();
  try {
    const auto invocation = experiments::parse_command_line({words + 1, words + count});
    if (invocation) experiments::check_outputs(*invocation->command, invocation->arguments);
    const int status = invocation ? invocation->command->run(invocation->arguments) : 0;
    if (std::fflush(stdout) != 0) throw platforms::RunFailure("cannot write the output: {}", std::strerror(errno));
    if (std::ferror(stdout) != 0)
      throw platforms::RunFailure("cannot write the output: it is closed, or its disk is full");
    return status;
  } catch (const platforms::InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}
