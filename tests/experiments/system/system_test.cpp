#include <cmath>

#include "experiments/system/child.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/host.hpp"
#include "experiments/system/subprocess.hpp"
#include "tests/support/testing.hpp"

using namespace experiments;

TEST_CASE("users' text stays one word in a shell") {
  CHECK(shell_word("dir/a-1.xml") == "dir/a-1.xml");
  CHECK(shell_word("it's $HOME") == R"('it'\''s $HOME')");
  CHECK(shell_word("") == "''");
}

TEST_CASE("the tightest memory limit above a control group counts, in either version") {
  const ScratchFolder scratch;
  const auto write = [&](const std::string& name, std::string_view text) {
    create_directories((scratch.path() / name).parent_path());
    write_bytes(scratch.path() / name, text);
    return scratch.path() / name;
  };
  write("memory/memory.limit_in_bytes", "9223372036854771712\n");
  write("memory/job/memory.limit_in_bytes", "1000\n");
  write("memory/job/step/memory.limit_in_bytes", "3000\n");
  write("user/memory.max", "2000\n");
  write("user/shell/memory.max", "max\n");
  CHECK(control_group_bytes(write("first", "5:cpu,cpuacct:/user\n4:memory:/job/step\n"), scratch.path()) == 1000);
  CHECK(control_group_bytes(write("second", "0::/user/shell\n"), scratch.path()) == 2000);
  CHECK(std::isinf(control_group_bytes(write("none", "0::/\n"), scratch.path())));
}

TEST_CASE("an abort is reported in its own words, and not guessed to be a lack of memory") {
  const auto abort = []() -> std::string {
    std::fputs("malloc(): corrupted top size", stderr);
    std::abort();
  };
  CHECK(testing::error_of<Crash>([&] { in_child(abort); }) == "crashed (Aborted): malloc(): corrupted top size");
}
