#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string_view>
#include <vector>

#include "algorithms/grid/cost_terms.hpp"
#include "algorithms/methods/all.hpp"
#include "experiments/cli/command.hpp"
#include "experiments/settings/symbols.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/files/machine_file.hpp"
#include "simulator/collectives/table.hpp"

namespace experiments {
namespace {

namespace collectives = simulator::collectives;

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

// One row, or one for each kind of ports where their costs differ.
void add_costs(Table& table, const collectives::Method& method) {
  const auto cost = [&](bool all_ports) { return method.cost({.words = "w", .members = "p", .all_ports = all_ports}); };
  const bool ports_matter = cost(false) != cost(true);
  for (const bool all_ports : {false, true}) {
    std::vector<std::string_view> conditions;
    if (ports_matter) conditions.emplace_back(all_ports ? "all ports" : "one port");
    if (method.condition == collectives::Condition::power_of_two) conditions.emplace_back("p a power of two");
    if (method.condition == collectives::Condition::torus) conditions.emplace_back("p fills two or more axes");
    if (method.condition == collectives::Condition::nodes) conditions.emplace_back("p fills its nodes equally");
    if (method.is_stream()) conditions.emplace_back("only in the algorithms");
    table.add({fmt::format("{:13}", method.name),
               cost(all_ports) + (conditions.empty() ? "" : fmt::format("  [{}]", fmt::join(conditions, ", ")))});
    if (!ports_matter) break;
  }
}

void list_collectives() {
  fmt::print("\nCollectives, their methods, and the time of each on the ideal network\n");
  for (const collectives::Collective& collective : collectives::all_collectives()) {
    Table table("ll");
    for (const collectives::Method* method : collective.methods) add_costs(table, *method);
    fmt::print("  {} ({})\n{}", collective.call, collective.setting.flag(), table.text("    "));
  }
  Table symbols("ll");
  symbols.add({"p", "the members, two or more, which begin together"});
  symbols.add({"w", "the words that the call's count stands for; a method that cuts them needs equal pieces"});
  symbols.add({"links", "those of one member along the axes that the members fill: 2 for each, or 1 for a side of 2"});
  symbols.add({"diameter", "the sum of half the sides of those axes, each rounded down"});
  symbols.add({"nodes", "those that the members fill; a message within one counts at t_s and t_w here"});
  fmt::print("\nSymbols of the collectives\n{}", symbols.text("  "));
}

int list_everything(const Arguments& /*arguments*/) {
  list_algorithms();
  list_collectives();
  fmt::print("\nTopologies (--topology)\n  {}\n", fmt::join(platforms::topology_names, ", "));

  Table machines("ll"), studies("ll");
  for (const std::string& name : shipped_names("machines")) {
    const auto file = platforms::read_machine_file(resource_folder("machines") / (name + ".xml"));
    machines.add({name, std::visit([](const auto& read) { return read.description; }, file)});
  }
  for (const std::string& name : shipped_names("studies"))
    studies.add({name, read_experiment(resource_folder("studies") / (name + ".json")).title});
  fmt::print("\nMachines (--platform)\n{}\nStudies (meshmul sweep NAME)\n{}", machines.text("  "), studies.text("  "));
  fmt::print("\nExample programs, and a homework to mark\n  {}\n", resource_folder("examples").string());
  return 0;
}

}  // namespace

extern const Command list_command{
    .name = "list",
    .summary =
        "Name the algorithms and collectives with their formulas, and the shipped machines, studies and examples",
    .example = "meshmul list",
    .takes_settings = false,
    .run = list_everything,
};

}  // namespace experiments
