#include "experiments/cli/command.hpp"
#include "experiments/output/summary.hpp"
#include "experiments/running/run.hpp"

namespace experiments {
namespace {

int run_once(const Arguments& arguments) {
  const Point point = resolve(single_values(arguments.settings), arguments.formulas, Unused::refuse);
  return print_result(point, run_point(point), arguments.has("--json"));
}

}  // namespace

extern const Command run_command{
    .name = "run",
    .summary = "Simulate one multiplication, and set its time beside the formulas",
    .example = "meshmul run -a cannon -n 128 -p 64 --topology hypercube --t-s 50us",
    .options = {{"--json", "", "print the record"}},
    .run = run_once,
};

}  // namespace experiments
