#include <fmt/format.h>
#include <fmt/ranges.h>

#include "algorithms/grid/cost_terms.hpp"
#include "algorithms/methods/all.hpp"
#include "experiments/cli/command.hpp"
#include "experiments/settings/symbols.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/files/machine_file.hpp"

namespace experiments {
namespace {

void list_algorithms() {
  fmt::print("Algorithms (-a) and their formulas\n");
  for (const algorithms::Algorithm* algorithm : algorithms::all_algorithms()) {
    fmt::print("  {}: {}\n", algorithm->name, algorithm->summary);
    Table table("ll");
    for (const algorithms::Formula& formula : built_in_formulas(*algorithm))
      table.add({fmt::format("{:7}", formula.name),
                 formula.text + (formula.name == "exact" ? "" : "  [" + formula.note + "]")});
    fmt::print("{}", table.text("    "));
  }
  Table symbols("ll");
  for (const auto& [name, meaning, definition] : algorithms::derived_symbols())
    symbols.add({std::string(name), fmt::format("{}{}{}", meaning, definition.empty() ? "" : ", ", definition)});
  fmt::print("\nSymbols of the formulas, beside the settings\n{}", symbols.text("  "));
}

int list_everything(const Arguments& /*arguments*/) {
  list_algorithms();
  fmt::print("\nTopologies (--topology)\n  {}\n", fmt::join(platforms::topology_names, ", "));

  Table machines("ll"), studies("ll");
  for (const std::string& name : shipped_names("machines")) {
    const auto file = platforms::read_machine_file(resource_folder("machines") / (name + ".xml"));
    machines.add({name, std::visit([](const auto& read) { return read.description; }, file)});
  }
  for (const std::string& name : shipped_names("studies"))
    studies.add({name, read_experiment(resource_folder("studies") / (name + ".json")).title});
  fmt::print("\nMachines (--platform)\n{}\nStudies (meshmul sweep NAME)\n{}", machines.text("  "), studies.text("  "));
  return 0;
}

}  // namespace

extern const Command list_command{
    .name = "list",
    .summary = "Name the algorithms, their formulas, and the shipped machines and studies",
    .example = "meshmul list",
    .takes_settings = false,
    .run = list_everything,
};

}  // namespace experiments
