#include <array>

#include "experiments/cli/command.hpp"

namespace experiments {

extern const Command run_command;

extern const Command graph_command;
extern const Command report_command;
extern const Command list_command;

std::span<const Command* const> all_commands() {
  static constexpr std::array list{
      &run_command,
      // sweep
      // explain, analyze
      &graph_command,
      &report_command,
      // platform
      // mpi, calibrate
      &list_command,
  };
  return list;
}

}  // namespace experiments
