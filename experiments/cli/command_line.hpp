#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/cli/command.hpp"

namespace experiments {

struct Invocation {
  const Command* command;
  Arguments arguments;
};

/// From the words after the program's name. Nothing when they asked for help or the version, which is then printed.
std::optional<Invocation> parse_command_line(std::vector<std::string> words);

}  // namespace experiments
