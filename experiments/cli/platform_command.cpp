#include <fmt/format.h>

#include "experiments/cli/command.hpp"
#include "experiments/cli/machine_facts.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/files/platform_export.hpp"

namespace experiments {
namespace {

using platforms::InputError;

Point machine_asked_for(const Arguments& arguments) {
  if (!arguments.formulas.empty()) throw InputError("a machine has no formulas; leave out --formula");
  Point point = resolve_machine(single_values(arguments.settings));
  if (!point.machine.topology && !point.machine.simgrid)
    throw InputError("the engine mpi runs on the real machine, which has no platform; leave out --engine");
  for (const std::string& notice : point.notices) print_notice(notice);
  return point;
}

int show_platform(const Arguments& arguments) {
  const MachineFacts facts = facts_of(machine_asked_for(arguments).machine);
  arguments.has("--json") ? print_as_json(facts) : print_as_text(facts);
  return 0;
}

int export_platform(const Arguments& arguments) {
  const MachineSetup setup = machine_asked_for(arguments).machine;
  if (setup.simgrid) throw InputError("{} is a SimGrid platform already; use that file itself", setup.simgrid->name);
  const auto out = arguments.get("--out"), hostfile = arguments.get("--hostfile");
  const platforms::ExportedPlatform exported = platforms::as_simgrid_platform(setup.regular(), setup.shares_links());

  for (const std::string& loss : exported.losses) print_notice(loss);
  if (!setup.methods.empty()) print_notice("a platform holds no choices of methods; give them as settings");
  if (setup.mapping != "linear" && !hostfile)
    print_notice("a platform holds no mapping; write it with --hostfile FILE");
  if (hostfile) write_whole_file(*hostfile, [&](std::ostream& stream) { stream << exported.hostfile; });
  if (out)
    write_whole_file(*out, [&](std::ostream& stream) { stream << exported.text; });
  else
    fmt::print("{}", exported.text);
  return 0;
}

}  // namespace

extern const Command platform_show_command{
    .name = "platform show",
    .summary = "Describe a machine, and where the ranks sit on it",
    .example = "meshmul platform show --topology hypercube -a cannon -p 16 --mapping gray",
    .options = {{"--json", "", "print the facts as JSON"}},
    .run = show_platform,
};

extern const Command platform_export_command{
    .name = "platform export",
    .summary = "Write a machine as an ordinary SimGrid platform",
    .example = "meshmul platform export --topology mesh3d -p 64 --out mesh.xml",
    .options = {{"--out", "FILE", "where to write it [standard output]", Use::writes},
                {"--hostfile", "FILE", "also write the host of each rank, for smpirun", Use::writes}},
    .run = export_platform,
};

}  // namespace experiments
