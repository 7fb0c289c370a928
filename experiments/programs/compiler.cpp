#include "experiments/programs/compiler.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "experiments/system/build_cache.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/subprocess.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/names.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

bool has_any(const Words& words, std::initializer_list<std::string_view> flags) {
  return std::ranges::find_first_of(words, flags) != words.end();
}

std::filesystem::path counting_plugin() { return resource_folder("mpi") / "libmeshmul-gcc.so"; }

std::filesystem::path buffer_plugin() { return resource_folder("mpi") / "libmeshmul-gcc-buffers.so"; }

// Each MPI call and each loop keeps a return address of its own, which leads to its line.
Words compiling_flags(bool counts) {
  Words flags{"-g",
              "-fno-optimize-sibling-calls",
              "-fno-crossjumping",
              "-fno-tree-tail-merge",
              "-fno-ipa-icf",
              "-gno-record-gcc-switches",
              "-I" + resource_folder("mpi").string()};
  if (counts) flags.push_back("-fplugin=" + counting_plugin().string());
  return flags;
}

// A compiler that was upgraded no longer takes it, and programs must still be built.
bool can_load_buffer_plugin() {
  static const bool can =
      is_file(buffer_plugin()) &&
      run_captured({"gcc", "-fplugin=" + buffer_plugin().string(), "-fsyntax-only", "-xc", "/dev/null"}).status == 0;
  return can;
}

// Our libraries come first, to stand in for calls of the C library and the BLAS. Those must then not be dropped.
Words linking_flags(bool counts) {
  const std::string folder = resource_folder("mpi");
  Words flags{"-L" + folder, "-Xlinker", "-rpath", "-Xlinker", folder, "-Wl,--no-as-needed"};
  if (counts) flags.emplace_back("-lmeshmul-counting");
  return flags;
}

bool links(const Words& words) {
  return !has_any(words, {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"}) &&
         std::ranges::any_of(words, [](const std::string& word) { return word == "-" || !word.starts_with('-'); });
}

std::string printable_lines(std::string_view text) {
  constexpr std::size_t most_bytes = 100'000;
  text = text.substr(0, most_bytes);
  Words lines;
  for (const std::string_view line : platforms::split(text.substr(0, text.find_last_not_of('\n') + 1), '\n'))
    lines.push_back(printable(line));
  return fmt::format("{}", fmt::join(lines, "\n"));
}

Build build_file(const Source& source, BuildFor target) {
  const Language language = *language_of(source.file);
  const ScratchFolder scratch;
  Words words{"-O2", "-fdiagnostics-color=never"};
  if (language == Language::cpp) words.emplace_back("-std=gnu++20");
  if (language == Language::fortran) words.push_back("-J" + scratch.path().string());
  // Fortran's modules must come before the program that uses them, and libraries after it.
  Words rest = source.build_with;
  const auto sources_end = std::ranges::find_if(rest.rbegin(), rest.rend(), [](const std::string& word) {
                             return !word.starts_with('-') && language_of(word) == Language::fortran;
                           }).base();
  rest.insert(sources_end, source.file.string().starts_with('-') ? "." / source.file : source.file);
  append(words, rest);
  append(words, {"-o", scratch.path() / "program"});

  const Words command = target == BuildFor::simulator ? simulated_mpi_compiler(language, words, source.counts)
                                                      : open_mpi_compiler(language, words, source.counts);
  if (language == Language::fortran && !is_on_path("gfortran"))
    throw platforms::InputError("gfortran is needed to compile {}; install it", source.file.string());
  const CapturedOutput compiler = run_captured(command);
  if (compiler.never_started())
    throw platforms::InputError("{} is needed to compile {}; install {}", command[0], source.file.string(),
                                target == BuildFor::simulator ? "g++" : "openmpi-bin and libopenmpi-dev");
  if (compiler.status == 0 && is_file(scratch.path() / "program")) return {read_bytes(scratch.path() / "program")};
  return {.errors = compiler.text.empty() ? "these flags make no program" : compiler.text};
}

Build build_afresh(const Source& source, BuildFor target) {
  return is_folder(source.file) ? build_folder(source, target) : build_file(source, target);
}

// A build file may run any command, such as `date`, so what it makes is not kept.
Build build_unless_kept(const Source& source, BuildFor target) {
  const auto& [file, build_with, counts, executable, most_bytes, uses_cache] = source;
  if (!uses_cache || (is_folder(file) && has_build_file(file))) return build_afresh(source, target);
  Words options{fmt::format("{} {} {}", static_cast<int>(target), counts, most_bytes), executable};
  append(options, build_with);
  return kept_or_built(file, command_text(options), [&] {
    Build build = build_afresh(source, target);
    if (target == BuildFor::simulator && !build.program.empty() && is_file(buffer_plugin()) &&
        !can_load_buffer_plugin())
      build.errors = "the plugin for buffers did not load";
    return build;
  });
}

}  // namespace

std::optional<Language> language_of(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 5> cpp{".cpp", ".cc", ".cxx", ".c++", ".c"};
  constexpr std::array<std::string_view, 6> fortran{".f90", ".f95", ".f03", ".f08", ".f", ".for"};
  const std::string extension = file.extension();
  if (extension == ".c") return Language::c;
  if (platforms::find_name(extension, cpp)) return Language::cpp;
  return platforms::find_name(extension, fortran) ? std::optional(Language::fortran) : std::nullopt;
}

bool is_header(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 7> extensions{".h", ".hpp", ".hh", ".hxx", ".inc", ".inl", ".tpp"};
  return platforms::find_name(file.extension().string(), extensions).has_value();
}

bool can_count_flops() { return is_file(counting_plugin()); }

Words simulated_mpi_compiler(Language language, const Words& words, bool counts) {
  Words command = language == Language::c ? Words{"gcc", "-D_GNU_SOURCE="} : Words{"g++"};
  append(command, compiling_flags(counts));
  // A stack that overflows then meets its guard, and not another rank's memory.
  append(command, {"-fstack-clash-protection", "--param=stack-clash-protection-guard-size=16",
                   "--param=stack-clash-protection-probe-interval=16"});
  // Following the links to each header would be half of the system calls that a watched build stops for.
  command.emplace_back("-fno-canonical-system-headers");
  if (can_load_buffer_plugin()) command.push_back("-fplugin=" + buffer_plugin().string());
  append(command, {"-I" + (resource_folder("mpi") / "include").string(), "-isystem", MESHMUL_SMPI_HEADERS});
  if (links(words)) append(command, linking_flags(counts));
  if (links(words)) append(command, {"-lmeshmul", MESHMUL_SIMGRID_LIBRARY});  // its mpi.h names variables there
  // A program is a shared object, of which each rank loads a copy.
  for (const std::string& word : words)
    if (word != "-pie" && word != "-no-pie") command.push_back(word);
  append(command, {"-fPIC", "-fno-semantic-interposition", "-fvisibility=default", "-fno-gnu-unique"});
  if (!links(words)) return command;
  append(command, {"-shared", "-Wl,-z,noseparate-code", "-lm"});
  if (!has_any(words, {"-shared"}))
    append(command, {"-Wl,-z,defs,--require-defined=main,--entry=meshmul_started_alone", "-lmeshmul-start"});
  return command;
}

Words open_mpi_compiler(Language language, const Words& words, bool counts) {
  Words command{std::array{"mpicc", "mpicxx", "mpif90"}[static_cast<std::size_t>(language)]};
  append(command, compiling_flags(counts));
  append(command, linking_flags(counts));
  // The second is for mpif.h. gfortran's own optimiser would rewrite matmul and merge calls before they are counted.
  if (language == Language::fortran) append(command, {"-ffree-line-length-none", "-fallow-argument-mismatch"});
  if (language == Language::fortran && counts) command.emplace_back("-fno-frontend-optimize");
  append(command, words);
  command.emplace_back("-lm");
  return command;
}

std::string compile(const Source& source, BuildFor target) {
  if (source.counts && !can_count_flops())
    throw platforms::InputError(
        "counting flops needs GCC's plugin headers, and this build had none; install gcc-{}-plugin-dev, and build "
        "again",
        MESHMUL_GCC_VERSION);
  Build build = build_unless_kept(source, target);
  if (!build.program.empty()) return std::move(build.program);
  const auto says = [&](std::string_view words) { return build.errors.find(words) != std::string::npos; };
  if (source.counts && (says("internal compiler error") || says("libmeshmul-gcc.so")))
    throw CountingFailure("the flops of {} cannot be counted; give --compute timed. The compiler says:\n{}",
                          source.file.string(), printable_lines(build.errors));
  throw platforms::InputError("{} does not compile:\n{}", source.file.string(), printable_lines(build.errors));
}

}  // namespace experiments
