#include <dlfcn.h>

#include "experiments/programs/preparation.hpp"
#include "experiments/settings/program_file.hpp"
#include "experiments/system/files.hpp"

namespace experiments {
namespace {

std::string record_program(const Prepared& prepared, RealRun run) {
  const ScratchFolder scratch;
  const std::string name = run.words[0];
  if (!prepared.bytes.empty()) {
    run.words[0] = scratch.path() / (is_folder(name) ? "program" : std::filesystem::path(name).stem());
    write_bytes(run.words[0], prepared.bytes);
    permissions(std::filesystem::path(run.words[0]), std::filesystem::perms::owner_all);
  } else if (is_command(name)) {
    // Its script must be found from the other folder.
    if (const auto script = std::ranges::find_if(run.words, is_file);
        script != run.words.end() && !run.working_folder.empty())
      *script = std::filesystem::absolute(*script);
  } else {
    run.words[0] = std::filesystem::absolute(prepared.python_file.empty() ? name : prepared.python_file);
    if (!prepared.python_file.empty()) run.words.insert(run.words.begin(), "python3");
  }
  return record(run);
}

}  // namespace

Runnable runnable(std::vector<std::string> words, const BuildOptions& building, int ranks, double timeout,
                  const std::filesystem::path& working_folder) {
  const Prepared& prepared = prepared_program(words[0], building, ranks);
  ProgramTraits traits = prepared.traits;
  if (prepared.route == Prepared::Route::loaded)
    return {prepared.bytes, std::move(words), compute_for(traits, building), traits.counts_arithmetic};

  // The replay is loaded from memory, where it cannot find the libraries that lie beside it.
  dlopen((resource_folder("mpi") / "libmeshmul-counting.so").c_str(), RTLD_NOW);
  static const std::string replay = read_bytes(resource_folder("mpi") / "libmeshmul-replay.so");
  std::string text;
  if (prepared.route == Prepared::Route::recorded) {
    text = record_program(prepared, {words, command_text(words), ranks, traits.counts_arithmetic,
                                     wants_counts(building), timeout, working_folder});
    if (!building.record_to.empty()) write_whole_file(building.record_to, [&](std::ostream& out) { out << text; });
    traits = checked_traits_of(text, "the recording");
    traits.notices.insert(
        traits.notices.begin(),
        prepared.why +
            ", so it ran under Open MPI and a recording of it was timed; that suits tens of ranks, and the "
            "program's own clocks were this computer's");
  }
  auto recording = std::make_unique<MemoryFile>(text.empty() ? prepared.bytes : text);
  return {replay,         {words[0], recording->path()}, compute_for(traits, building), traits.counts_arithmetic,
          traits.notices, std::move(recording),          traits.lists_uncounted_work};
}

}  // namespace experiments
