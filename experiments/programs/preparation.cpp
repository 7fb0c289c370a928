#include "experiments/programs/preparation.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <exception>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "experiments/programs/compiler.hpp"
#include "experiments/settings/program_file.hpp"
#include "experiments/settings/table.hpp"
#include "experiments/system/files.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"
#include "simulator/mpi/programs/elf_image.hpp"
#include "simulator/mpi/programs/hosted_program.hpp"
#include "simulator/mpi/recording/format.hpp"

namespace experiments {
namespace {

using platforms::InputError;
using simulator::ElfImage;
using Route = Prepared::Route;

constexpr std::string_view counting_library = "libmeshmul-counting.so";

Prepared loaded(std::string image) {
  const ElfImage elf(image);
  const ProgramTraits traits{.declares_flops = elf.imports("smpi_execute_flops"),
                             .counts_arithmetic = elf.needs(counting_library)};
  return {.route = Route::loaded, .bytes = std::move(image), .traits = traits};
}

/// Such as `libsimgrid.so.3.32`.
std::string simgrid_library() {
  Dl_info library{};
  dladdr(dlsym(RTLD_DEFAULT, "SMPI_init"), &library);
  return std::filesystem::path(library.dli_fname).filename();
}

// A program from smpicc needs SimGrid's library. This puts the name of ours in its place.
void redirect_calls(std::string& image, const std::filesystem::path& file) {
  const ElfImage elf(image);
  if (elf.needs(simulator::calls_library)) return;
  const auto needed = std::ranges::find(elf.needed, simgrid_library());
  if (needed == elf.needed.end())
    throw InputError("{} was not built for this version of SimGrid; give its source, or build it with meshmul cc",
                     file.string());
  std::string ours(simulator::calls_library);
  ours.resize(needed->size());
  image.replace(needed->data() - image.data(), ours.size(), ours);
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
  std::string program = compile(source, BuildFor::open_mpi);
  const bool counts = ElfImage(program).needs(counting_library);  // a Makefile may bypass our compiler
  return {Route::recorded, std::move(program), std::move(why), {.counts_arithmetic = counts}};
}

Prepared prepare_source(const Source& source, const BuildOptions& building) {
  const std::string name = source.file;
  if (const auto main = is_folder(name) ? python_main_file(source) : std::nullopt)
    return {.route = Route::recorded, .why = name + " is Python", .python_file = name / *main};
  if (is_folder(name) ? has_source(name, Language::fortran) : language_of(name) == Language::fortran)
    return compiled_for_open_mpi(source, name + " is Fortran");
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
Prepared prepare_source_to_count(const std::string& name, const BuildOptions& building) {
  const bool must_count = building.compute == Compute::counted;
  Source source{name,
                building.build_with,
                must_count || (wants_counts(building) && can_count_flops()),
                building.executable,
                building.most_folder_bytes,
                !building.supervision};
  try {
    return prepare_source(source, building);
  } catch (const CountingFailure&) {
    if (must_count) throw;
    source.counts = false;
    return prepare_source(source, building);
  }
}

Prepared prepare_recording(const std::string& name, const BuildOptions& building) {
  if (!building.record_to.empty()) throw InputError("{} is a recording already; leave out --record", name);
  Prepared prepared{Route::replayed, read_program(name, simulator::recording::most_bytes)};
  prepared.traits = checked_traits_of(prepared.bytes, "the recording " + name);
  return prepared;
}

Prepared prepare_image(const std::string& name, std::string image, const BuildOptions& building) {
  if (!building.record_to.empty())
    throw InputError("{} was built for the simulator; to record it, give its source or build it with mpicc", name);
  redirect_calls(image, name);
  Prepared prepared = loaded(std::move(image));
  if (building.compute == Compute::counted && !prepared.traits.counts_arithmetic)
    throw InputError("{} was not built to count its flops; give its source, or build it with meshmul cc{}", name,
                     can_count_flops() ? "" : " once GCC's plugin headers are installed");
  return prepared;
}

bool is_python(const std::filesystem::path& file) {
  return file.extension() == ".py" && access(file.c_str(), X_OK) != 0;
}

Prepared prepare_afresh(const std::string& name, const BuildOptions& building) {
  if (is_folder(name)) return prepare_source_to_count(name, building);
  if (!building.build_with.empty() && !language_of(name))
    throw InputError("--build-with needs a C, C++ or Fortran source, which {} is not", name);
  if (is_command(name)) return {.route = Route::recorded, .why = name + " is a command"};
  if (ranks_of_recording(name)) return prepare_recording(name, building);
  std::string bytes = read_program(name, platforms::limits::data_file_bytes);
  if (language_of(name)) return prepare_source_to_count(name, building);

  const ElfImage elf(bytes);
  // smpicc makes a shared object, which may name no library at all.
  if (elf.needs(simulator::calls_library) || elf.needs("libsimgrid.so") ||
      ElfImage::any_starts_with(elf.imported, "smpi_") ||
      (ElfImage::any_starts_with(elf.imported, "MPI_Init") && !elf.needs("libmpi") && !elf.has_interpreter))
    return prepare_image(name, std::move(bytes), building);
  if (elf.needs("libmpich"))
    throw InputError("{} was built for MPICH; give its source, or build it with Open MPI", name);
  if (!is_python(name) && (access(name.c_str(), X_OK) != 0 || (!elf.is_elf && !bytes.starts_with("#!"))))
    throw InputError("{} is not a source file, a recording or a program that may be run", name);
  return {.route = Route::recorded,
          .why = name + (elf.is_elf ? " was not built for the simulator" : " is a script"),
          .python_file = is_python(name) ? name : ""};
}

Prepared unpacked_preparation(const std::string& bytes) {
  const Json json = unpacked(bytes);
  return {json.at(0), json.at(1), json.at(2), {json.at(3), json.at(4), json.at(5), json.at(6)}, json.at(7)};
}

/// The request to a worker, which is also the key of the cache.
std::string request_to_prepare(const std::string& name, const BuildOptions& building) {
  return packed({{"name", name},
                 {"build_with", building.build_with},
                 {"compute", building.compute ? Json(*building.compute) : Json()},
                 {"record_to", building.record_to.empty() ? "" : "some file"},
                 {"executable", building.executable},
                 {"most_folder_bytes", building.most_folder_bytes},
                 {"is_sandboxed", building.supervision && building.supervision->sandbox}});
}

std::string packed_afresh(const std::string& name, const BuildOptions& building) {
  if (!building.supervision) return packed_preparation(prepare_afresh(name, building));
  // Limits that were lowered for small runs would stop the compiler.
  Supervision supervision = *building.supervision;
  const RunLimits usual;
  supervision.seconds = std::max(supervision.seconds, 120.0);
  supervision.limits = {.memory_bytes = std::max(supervision.limits.memory_bytes, usual.memory_bytes),
                        .file_bytes = supervision.limits.file_bytes + usual.file_bytes};
  if (std::error_code absent; supervision.sandbox && is_file(name) && std::filesystem::is_symlink(name, absent))
    throw InputError("{} is a link, which could lead to anybody's work; mark the file itself", name);
  try {
    return ask_worker("worker", request_to_prepare(name, building), supervision).answer;
  } catch (const platforms::RunFailure& limit) {
    throw InputError("the build of {} was stopped: {}", name, limit.what());
  }
}

struct Preparation {
  Prepared prepared;
  std::exception_ptr refusal;
};

std::map<std::string, Preparation> preparations;

void keep_preparation(const std::string& request, const std::function<std::string()>& bytes) {
  Preparation& preparation = preparations[request];
  try {
    preparation.prepared = unpacked_preparation(bytes());
  } catch (...) {
    preparation.refusal = std::current_exception();
  }
}

const Preparation& preparation_of(const std::string& name, const BuildOptions& building) {
  const std::string request = request_to_prepare(name, building);
  if (!preparations.contains(request)) keep_preparation(request, [&] { return packed_afresh(name, building); });
  return preparations.at(request);
}

}  // namespace

BuildOptions resolve_build_options(platforms::SettingReader& settings, const std::vector<std::string>& words,
                                   const Point& point, std::optional<Supervision> supervision) {
  BuildOptions building{command_words(settings.text("build_with").value_or("")),
                        settings.choice<Compute>("compute"),
                        settings.text("record").value_or(""),
                        text_unless_parameter(settings, "executable").value_or(""),
                        point.limits.file_bytes,
                        std::move(supervision)};
  const bool runs_script = is_command(words[0]);
  if (!runs_script) settings.depends_on(words[0]);
  for (const std::string& word : runs_script ? words : building.build_with)
    if (is_file(word)) settings.depends_on(word);
  // What a student hands in must not stop the sweep.
  const auto recorded =
      building.supervision && building.supervision->sandbox ? std::nullopt : ranks_of_recording(words[0]);
  if (recorded && words.size() > 1) throw InputError("the recording {} takes no arguments", words[0]);
  if (recorded && point.p != *recorded)
    throw platforms::UnsupportedSetting("the recording {} is of {} ranks; record the program again for p = {}",
                                        words[0], *recorded, point.p);
  return building;
}

const Prepared& prepared_program(const std::string& name, const BuildOptions& building, int ranks) {
  const auto& [prepared, refusal] = preparation_of(name, building);
  if (refusal) std::rethrow_exception(refusal);
  if (prepared.route == Route::recorded) check_can_record(ranks, prepared.why);
  return prepared;
}

const Prepared& prepared_or_empty(const std::string& name, const BuildOptions& building) {
  return preparation_of(name, building).prepared;
}

std::optional<PoolTask> preparation_task(const std::string& name, const BuildOptions& building) {
  static std::set<std::string> begun;
  const std::string request = request_to_prepare(name, building);
  if (preparations.contains(request) || !begun.insert(request).second) return std::nullopt;
  return PoolTask{[=] { return packed_afresh(name, building); }, [] { return 0; },
                  [=](const auto& answer) { keep_preparation(request, answer); }};
}

// Computation is never free unless the user says so.
Compute compute_for(const ProgramTraits& traits, const BuildOptions& building) {
  return building.compute.value_or(traits.declares_flops      ? Compute::declared
                                   : traits.counts_arithmetic ? Compute::counted
                                                              : Compute::timed);
}

// A saved recording may be timed with counted flops later.
bool wants_counts(const BuildOptions& building) {
  return building.compute.value_or(Compute::counted) == Compute::counted ||
         (!building.record_to.empty() && building.compute != Compute::timed);
}

// Python may turn out not to be counted. A class in Python would take twice as long for that rare case.
bool may_be_timed(const std::string& name, const BuildOptions& building) {
  const auto& [prepared, refusal] = preparation_of(name, building);
  if (refusal) return false;
  ProgramTraits traits = prepared.traits;
  traits.counts_arithmetic |= building.supervision && !prepared.python_file.empty();
  return compute_for(traits, building) == Compute::timed;
}

std::string packed_preparation(const Prepared& prepared) {
  const auto& [route, bytes, why, traits, python_file] = prepared;
  return packed(Json::array({route, bytes, why, traits.declares_flops, traits.counts_arithmetic,
                             traits.lists_uncounted_work, traits.notices, python_file}));
}

void adopt_preparation(const std::string& name, const BuildOptions& building, const std::string& bytes) {
  keep_preparation(request_to_prepare(name, building), [&] { return bytes; });
}

std::string prepare_for(const Json& request) {
  const Json& compute = request.at("compute");
  // A supervised build keeps away from the cache, where it would meet the programs of others.
  const Prepared prepared =
      prepare_afresh(request.at("name"), {request.at("build_with"),
                                          compute.is_null() ? std::nullopt : std::optional(compute.get<Compute>()),
                                          request.at("record_to").get<std::string>(), request.at("executable"),
                                          request.at("most_folder_bytes"), Supervision()});
  if (prepared.route == Route::replayed && request.at("is_sandboxed"))
    throw InputError("{} is a recording, which anybody can write; mark the program itself",
                     request.at("name").get<std::string>());
  return packed_preparation(prepared);
}

}  // namespace experiments
