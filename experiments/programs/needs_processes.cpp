#include "experiments/programs/needs_processes.hpp"

#include "experiments/system/subprocess.hpp"
#include "simulator/mpi/programs/refused_calls.hpp"
#include "simulator/mpi/programs/shared_process.hpp"

namespace experiments {

std::optional<std::string> why_it_needs_processes(std::string_view image) {
  const auto imported = simulator::elf::imported_symbols(image);
#define MESHMUL_NAME_OF(call) std::string_view(#call),
  for (const std::string_view call : {MESHMUL_REFUSED_CALLS(MESHMUL_NAME_OF)})
    if (std::ranges::any_of(imported, [&](std::string_view name) { return name.ends_with(call); }))  // or PMPI_
      return "calls " + std::string(call);
#undef MESHMUL_NAME_OF
  auto obstacle = simulator::obstacle_to_sharing(image);
  // Such as ScaLAPACK.
  if (obstacle && run_quietly({"ldd", MemoryFile(image).path()}).text.find("libmpi.so") != std::string::npos)
    return "uses a library that was built for Open MPI";
  return obstacle;
}

}  // namespace experiments
