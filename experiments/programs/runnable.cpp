#include "experiments/programs/runnable.hpp"

#include <dlfcn.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <exception>
#include <fstream>
#include <map>
#include <tuple>

#include "experiments/programs/compiler.hpp"
#include "experiments/programs/needs_processes.hpp"
#include "experiments/programs/recorded_run.hpp"
#include "experiments/system/bytes.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/resources.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"
#include "simulator/mpi/programs/hosted_program.hpp"
#include "simulator/mpi/recording/format.hpp"

namespace experiments {
namespace {

using platforms::InputError;

struct Prepared {
  enum class Route { loaded, recorded, replayed };

  Route route{};
  /// The image to load, the executable that was compiled for Open MPI, or the recording.
  std::string bytes;
  /// Why it is recorded.
  std::string why;
  /// Of one that is recorded, this is known only afterwards.
  Contents contents;
};
using Route = Prepared::Route;

bool names(std::string_view image, std::string_view symbol) {
  return image.find(std::string(symbol) + '\0') != std::string_view::npos;
}

Prepared loaded(std::string image) {
  const Contents contents{.declares_flops = names(image, "smpi_execute_flops"),
                          .counts_arithmetic = names(image, "libmeshmul-counting.so")};
  return {.route = Route::loaded, .bytes = std::move(image), .contents = contents};
}

// Computation is never free unless the user says so.
Compute compute_for(const Contents& contents, const Building& building) {
  return building.compute.value_or(contents.declares_flops      ? Compute::declared
                                   : contents.counts_arithmetic ? Compute::counted
                                                                : Compute::timed);
}

// A saved recording may be timed with counted flops later.
bool wants_counts(const Building& building) {
  return building.compute.value_or(Compute::counted) == Compute::counted ||
         (!building.record_to.empty() && building.compute != Compute::timed);
}

/// Such as `libsimgrid.so.3.32`.
std::string simgrid_library() {
  Dl_info library{};
  dladdr(dlsym(RTLD_DEFAULT, "SMPI_init"), &library);
  return std::filesystem::path(library.dli_fname).filename();
}

// The loader then puts our library where a program from smpicc asks for SimGrid's.
void redirect_calls(std::string& image, const std::filesystem::path& file) {
  if (names(image, simulator::calls_library)) return;
  const std::string needed = simgrid_library() + '\0';
  const std::size_t at = image.find(needed);
  if (at == std::string::npos)
    throw InputError("{} was not built for this version of SimGrid; give its source, or build it with meshmul cc",
                     file.string());
  std::string ours(simulator::calls_library);
  ours.resize(needed.size());
  image.replace(at, ours.size(), ours);
}

std::string read_program(const std::filesystem::path& file, double most_bytes) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error || !std::ifstream(file))
    throw InputError("cannot read the program {}: {}", platforms::in_quotes(file.string()),
                     error ? error.message() : "permission denied");
  if (static_cast<double>(size) > most_bytes)
    throw InputError("{} is larger than the limit of {}", file.string(), platforms::format_bytes(most_bytes));
  return read_bytes(file);
}

Prepared compiled_for_open_mpi(const Source& source, std::string why) {
  check_can_record(1, why);
  return {Route::recorded, compile(source, BuildFor::open_mpi), std::move(why), {.counts_arithmetic = source.counts}};
}

Prepared prepare_source(const Source& source, const Building& building) {
  const std::string name = source.file;
  if (language_of(name) == Language::fortran) return compiled_for_open_mpi(source, name + " is Fortran");
  if (!building.record_to.empty()) return compiled_for_open_mpi(source, "a recording is asked for");
  std::string image;
  try {
    image = compile(source, BuildFor::simulator);
  } catch (const CountingFailure&) {
    throw;
  } catch (const InputError& first) {
    try {
      return compiled_for_open_mpi(source, name + " compiles only with Open MPI's mpi.h");
    } catch (const InputError&) {
      throw InputError("{}", first.what());
    }
  }
  if (const auto why = why_it_needs_processes(image)) return compiled_for_open_mpi(source, name + " " + *why);
  return loaded(std::move(image));
}

// A compiler that was upgraded no longer takes the plugin, and the program must still run.
Prepared prepare_source_to_count(const std::string& name, const Building& building) {
  const bool must_count = building.compute == Compute::counted;
  try {
    return prepare_source({name, building.build_with, must_count || (wants_counts(building) && can_count_flops())},
                          building);
  } catch (const CountingFailure&) {
    if (must_count) throw;
    return prepare_source({name, building.build_with, false}, building);
  }
}

Prepared prepare_recording(const std::string& name, const Building& building) {
  if (!building.record_to.empty()) throw InputError("{} is a recording already; leave out --record", name);
  Prepared prepared{Route::replayed, read_program(name, simulator::recording::most_bytes)};
  prepared.contents = checked_contents_of(prepared.bytes, "the recording " + name);
  return prepared;
}

Prepared prepare_image(const std::string& name, std::string image, const Building& building) {
  if (!building.record_to.empty())
    throw InputError("{} was built for the simulator; to record it, give its source or build it with mpicc", name);
  redirect_calls(image, name);
  Prepared prepared = loaded(std::move(image));
  if (building.compute == Compute::counted && !prepared.contents.counts_arithmetic)
    throw InputError("{} was not built to count its flops; give its source, or build it with meshmul cc{}", name,
                     can_count_flops() ? "" : " once GCC's plugin headers are installed");
  return prepared;
}

bool is_command(const std::string& name) { return !is_file(name) && is_on_path(name); }
bool is_python(const std::filesystem::path& file) {
  return file.extension() == ".py" && access(file.c_str(), X_OK) != 0;
}

Prepared prepare_afresh(const std::string& name, const Building& building) {
  if (!building.build_with.empty() && !language_of(name))
    throw InputError("--build-with needs a C, C++ or Fortran source, which {} is not", name);
  if (is_command(name)) return {.route = Route::recorded, .why = name + " is a command"};
  if (ranks_of_recording(name)) return prepare_recording(name, building);
  std::string bytes = read_program(name, platforms::limits::data_file_bytes);
  if (language_of(name)) return prepare_source_to_count(name, building);

  const bool is_elf = bytes.starts_with("\177ELF");
  const auto mentions = [&](std::string_view library) { return is_elf && bytes.find(library) != std::string::npos; };
  // smpicc makes a shared object, which may name no library at all.
  if (mentions(simulator::calls_library) || mentions("libsimgrid.so") || mentions("smpi_") ||
      (mentions("MPI_Init") && !mentions("libmpi") && !mentions("/ld-")))
    return prepare_image(name, std::move(bytes), building);
  if (mentions("libmpich"))
    throw InputError("{} was built for MPICH; give its source, or build it with Open MPI", name);
  if (!is_python(name) && (access(name.c_str(), X_OK) != 0 || (!is_elf && !bytes.starts_with("#!"))))
    throw InputError("{} is not a source file, a recording or a program that may be run", name);
  return {.route = Route::recorded, .why = name + (is_elf ? " was not built for the simulator" : " is a script")};
}

struct Preparation {
  Prepared prepared;
  std::exception_ptr refusal;
};

const Preparation& preparation_of(const std::string& name, const Building& building) {
  static std::map<std::tuple<std::string, std::vector<std::string>, std::optional<Compute>, bool>, Preparation> known;
  const auto [entry, is_new] =
      known.try_emplace({name, building.build_with, building.compute, building.record_to.empty()});
  try {
    if (is_new) entry->second.prepared = prepare_afresh(name, building);
  } catch (...) {
    entry->second.refusal = std::current_exception();
  }
  return entry->second;
}

const Prepared& prepared_once(const std::string& name, const Building& building, int ranks) {
  const auto& [prepared, refusal] = preparation_of(name, building);
  if (refusal) std::rethrow_exception(refusal);
  if (prepared.route == Route::recorded) check_can_record(ranks, prepared.why);
  return prepared;
}

std::string record_program(const Prepared& prepared, RealRun run) {
  const ScratchFolder scratch;
  const std::string name = run.words[0];
  if (!prepared.bytes.empty()) {
    run.words[0] = scratch.path() / std::filesystem::path(name).stem();
    write_bytes(run.words[0], prepared.bytes);
    permissions(std::filesystem::path(run.words[0]), std::filesystem::perms::owner_all);
  } else if (is_command(name)) {
    // Its script must be found from the other folder.
    if (const auto script = std::ranges::find_if(run.words, is_file);
        script != run.words.end() && !run.working_folder.empty())
      *script = std::filesystem::absolute(*script);
  } else {
    run.words[0] = std::filesystem::absolute(name);
    if (is_python(name)) run.words.insert(run.words.begin(), "python3");
  }
  return record(run);
}

}  // namespace

Building resolve_building(platforms::SettingReader& settings, const std::vector<std::string>& words, int ranks) {
  Building building{command_words(settings.text("build_with").value_or("")), settings.choice<Compute>("compute"),
                    settings.text("record").value_or("")};
  const bool runs_script = is_command(words[0]);
  if (!runs_script) settings.depends_on(words[0]);
  for (const std::string& word : runs_script ? words : building.build_with)
    if (is_file(word)) settings.depends_on(word);
  const auto recorded = ranks_of_recording(words[0]);
  if (recorded && words.size() > 1) throw InputError("the recording {} takes no arguments", words[0]);
  if (recorded && ranks != *recorded)
    throw platforms::Meaningless("the recording {} is of {} ranks; record the program again for p = {}", words[0],
                                 *recorded, ranks);
  return building;
}

void prepare_program(const std::string& name, const Building& building, int ranks) {
  prepared_once(name, building, ranks);
}

std::string_view prepared_bytes(const std::string& name, const Building& building) {
  return preparation_of(name, building).prepared.bytes;
}

bool may_be_timed(const std::string& name, const Building& building) {
  return compute_for(preparation_of(name, building).prepared.contents, building) == Compute::timed;
}

Runnable runnable(std::vector<std::string> words, const Building& building, int ranks, double timeout,
                  const std::filesystem::path& working_folder) {
  const Prepared& prepared = prepared_once(words[0], building, ranks);
  Contents contents = prepared.contents;
  if (prepared.route == Route::loaded)
    return {prepared.bytes, std::move(words), compute_for(contents, building), contents.counts_arithmetic};

  // The replay is loaded from memory, where it cannot find the libraries that lie beside it.
  dlopen((resource_folder("mpi") / "libmeshmul-counting.so").c_str(), RTLD_NOW);
  static const std::string replay = read_bytes(resource_folder("mpi") / "libmeshmul-replay.so");
  std::string text;
  if (prepared.route == Route::recorded) {
    std::vector<std::string> quoted(words.size());
    std::ranges::transform(words, quoted.begin(), shell_word);
    const std::string command = fmt::format("{}", fmt::join(quoted, " "));
    text = record_program(
        prepared, {words, command, ranks, contents.counts_arithmetic, wants_counts(building), timeout, working_folder});
    if (!building.record_to.empty()) write_whole_file(building.record_to, [&](std::ostream& out) { out << text; });
    contents = checked_contents_of(text, "the recording");
    contents.notices.insert(
        contents.notices.begin(),
        prepared.why +
            ", so it ran under Open MPI and a recording of it was timed; that suits tens of ranks, and the "
            "program's own clocks were this computer's");
  }
  auto recording = std::make_unique<MemoryFile>(text.empty() ? prepared.bytes : text);
  return {replay,           {words[0], recording->path()}, compute_for(contents, building), contents.counts_arithmetic,
          contents.notices, std::move(recording),          contents.lists_uncounted_work};
}

}  // namespace experiments
