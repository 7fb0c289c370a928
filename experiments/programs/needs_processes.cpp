#include <fmt/ranges.h>

#include <set>

#include "experiments/programs/preparation.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/resources.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"
#include "simulator/mpi/programs/hosted_program.hpp"
#include "simulator/mpi/programs/shared_process.hpp"

namespace experiments {
namespace {

using simulator::ElfImage;

/// Where the loader looks for what `image` needs, if that lies in the folder `origin`.
std::vector<std::string> library_folders(const ElfImage& image, const std::string& origin) {
  const char* const given = std::getenv("LD_LIBRARY_PATH");
  const std::string lists = fmt::format("{}:{}:/usr/local/lib:" MESHMUL_SYSTEM_LIBRARIES,
                                        fmt::join(image.run_paths, ":"), given ? given : "");
  std::vector<std::string> folders;
  for (std::string_view folder : platforms::split(lists, ':'))
    if (constexpr std::string_view own = "$ORIGIN"; !folder.empty())
      folders.push_back(folder.starts_with(own) ? origin + std::string(folder.substr(own.size()))
                                                : std::string(folder));
  return folders;
}

/// Adds the names of the libraries that `image` needs, directly or not. One that was built for the simulator can run
/// neither there nor under Open MPI, and is an InputError.
void add_libraries(const ElfImage& image, const std::string& origin, std::set<std::string>& names) {
  for (const std::string_view name : image.needed) {
    if (simulator::is_shareable(name) || !names.emplace(name).second) continue;
    for (const std::filesystem::path folder : library_folders(image, origin)) {
      const std::filesystem::path file = name.find('/') == std::string_view::npos ? folder / name : name;
      if (!is_file(file)) continue;
      const std::string bytes = read_bytes(file);
      const ElfImage library(bytes);
      if (library.needs(simulator::calls_library))
        throw platforms::InputError(
            "all ranks would share the variables of {}; link it statically, or build it with mpicc", file.string());
      add_libraries(library, file.parent_path(), names);
      break;
    }
  }
}

}  // namespace

std::optional<std::string> why_it_needs_processes(std::string_view image) {
  const ElfImage elf(image);
#define MESHMUL_NAME_OF(call) std::string_view(#call),
  for (const std::string_view call : {MESHMUL_REFUSED_CALLS(MESHMUL_NAME_OF)})
    if (std::ranges::any_of(elf.imported, [&](std::string_view name) { return name.ends_with(call); }))  // or PMPI_
      return "calls " + std::string(call);
#undef MESHMUL_NAME_OF
  auto obstacle = simulator::obstacle_to_sharing(elf);
  if (!obstacle) return std::nullopt;
  std::set<std::string> libraries;
  add_libraries(elf, "", libraries);
  const bool needs_open_mpi = ElfImage::any_starts_with({libraries.begin(), libraries.end()}, "libmpi.so");
  return needs_open_mpi ? "uses a library that was built for Open MPI" : obstacle;  // such as ScaLAPACK
}

}  // namespace experiments
