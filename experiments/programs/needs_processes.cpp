#include "experiments/programs/needs_processes.hpp"

#include "experiments/system/files.hpp"
#include "experiments/system/subprocess.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"
#include "simulator/mpi/programs/hosted_program.hpp"
#include "simulator/mpi/programs/refused_calls.hpp"
#include "simulator/mpi/programs/shared_process.hpp"

namespace experiments {
namespace {

/// Each line from ldd ends in `PATH (ADDRESS)`.
void check_can_run_under_open_mpi(std::string_view libraries) {
  for (const std::string_view line : platforms::split(libraries, '\n')) {
    const std::string_view start = line.substr(0, line.rfind(" (")),
                           path = start.substr(std::min(start.find('/'), start.size()));
    if (simulator::is_shareable(path) || !is_file(path)) continue;
    const std::string library = read_bytes(path);
    if (std::ranges::count(simulator::elf::needed_libraries(library), simulator::calls_library) > 0)
      throw platforms::InputError(
          "all ranks would share the variables of {}; link it statically, or build it with mpicc", path);
  }
}

}  // namespace

std::optional<std::string> why_it_needs_processes(std::string_view image) {
  const auto imported = simulator::elf::imported_symbols(image);
#define MESHMUL_NAME_OF(call) std::string_view(#call),
  for (const std::string_view call : {MESHMUL_REFUSED_CALLS(MESHMUL_NAME_OF)})
    if (std::ranges::any_of(imported, [&](std::string_view name) { return name.ends_with(call); }))  // or PMPI_
      return "calls " + std::string(call);
#undef MESHMUL_NAME_OF
  auto obstacle = simulator::obstacle_to_sharing(image);
  if (!obstacle) return std::nullopt;
  const std::string libraries = run_quietly({"ldd", MemoryFile(image).path()}).text;
  check_can_run_under_open_mpi(libraries);
  // Such as ScaLAPACK.
  return libraries.find("libmpi.so") == std::string::npos ? obstacle : "uses a library that was built for Open MPI";
}

}  // namespace experiments
