#include <array>

#include "experiments/cli/command.hpp"

namespace experiments {

extern const Command run_command, sweep_command, explain_command, best_command, crossover_command,
    isoefficiency_command, fit_command, formula_command, report_command, serve_command, serve_request_command,
    graph_command, platform_show_command, platform_export_command, mpi_command, cc_command, cxx_command,
    calibrate_command, list_command, schema_command, sweep_task_command, worker_command, compile_command;

std::span<const Command* const> all_commands() {
  static constexpr std::array list{
      &run_command,
      &sweep_command,
      &explain_command,
      &best_command,
      &crossover_command,
      &isoefficiency_command,
      &fit_command,
      &formula_command,
      &report_command,
      &serve_command,
      &graph_command,
      &platform_show_command,
      &platform_export_command,
      &mpi_command,
      &cc_command,
      &cxx_command,
      &calibrate_command,
      &list_command,
      &schema_command,
      &sweep_task_command,
      &serve_request_command,
      &worker_command,
      &compile_command,
  };
  return list;
}

}  // namespace experiments
