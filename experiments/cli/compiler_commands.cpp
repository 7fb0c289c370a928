#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "experiments/cli/command.hpp"
#include "experiments/programs/compiler.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/subprocess.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

// Where the compiler builds MPI programs unaided, CMake's FindMPI gives no folder of headers, and projects that use
// that folder do not configure. So its first try fails, and it goes on to take the folders of the installed MPI.
bool is_cmakes_first_try(const std::vector<std::string>& words, bool names_other_mpi) {
  const auto is_its_test = [](const std::filesystem::path& file) { return file.stem() == "test_mpi"; };
  return !names_other_mpi && std::ranges::count(words, "-c") > 0 && std::ranges::any_of(words, is_its_test) &&
         std::filesystem::current_path().string().find("/CMakeFiles/CMake") != std::string::npos && is_on_path("mpicc");
}

/// Says whether it dropped any.
bool drop_flags_for_other_mpi(std::vector<std::string>& words) {
  const auto has_mpi_header = [](const std::filesystem::path& folder) {
    return is_file(folder / "mpi.h") && (is_file(folder / "mpi-ext.h") || is_file(folder / "mpi_proto.h"));
  };
  std::vector<std::string> kept;
  for (const std::string& word : words) {
    const std::string file = std::filesystem::path(word).filename();
    const bool is_mpi_library = std::ranges::any_of(std::array{"mpi", "mpi_cxx", "mpich", "mpichcxx"}, [&](auto name) {
      return word == fmt::format("-l{}", name) || file.starts_with(fmt::format("lib{}.so", name));
    });
    if (!kept.empty() && (kept.back() == "-I" || kept.back() == "-isystem") && has_mpi_header(word))
      kept.pop_back();
    else if (!(word.starts_with("-I") && has_mpi_header(word.substr(2))) && !is_mpi_library)
      kept.push_back(word);
  }
  return std::exchange(words, kept).size() != kept.size();
}

[[noreturn]] void exec_compiler(std::vector<std::string> words) {
  exec_program(words);
  throw platforms::InputError("cannot start {}: {}; install g++", words[0], std::strerror(errno));
}

/// The words begin with the numbers of a `BuildFor` and a `Language`, and with 1 if flops are counted.
int compile_for_folder(const Arguments& arguments) {
  const auto number = [&](std::size_t at) { return std::stoi(arguments.words.at(at)); };
  const auto language = static_cast<Language>(number(1));
  const bool counts = number(2) == 1;
  std::vector<std::string> words(arguments.words.begin() + 3, arguments.words.end());
  if (static_cast<BuildFor>(number(0)) == BuildFor::open_mpi) exec_compiler(open_mpi_compiler(language, words, counts));
  drop_flags_for_other_mpi(words);
  exec_compiler(simulated_mpi_compiler(language, words, counts));
}

template <Language language>
int stand_in_for_compiler(const Arguments& arguments) {
  std::vector<std::string> words = arguments.words;
  const bool only_shows = std::erase(words, "-show") + std::erase(words, "--showme") > 0;
  if (const bool names_other_mpi = drop_flags_for_other_mpi(words); is_cmakes_first_try(words, names_other_mpi))
    return 1;
  words = simulated_mpi_compiler(language, words, can_count_flops());
  if (only_shows) {
    fmt::print("{}\n", command_text(words));
    return 0;
  }
  exec_compiler(words);
}

}  // namespace

extern const Command cc_command{
    .name = "cc",
    .summary = "Compile C for meshmul mpi, in place of mpicc and with all its options",
    .example = "make CC='meshmul cc'",
    .takes_settings = false,
    .takes_any_words = true,
    .run = stand_in_for_compiler<Language::c>,
};

extern const Command cxx_command{
    .name = "c++",
    .summary = "Compile C++ for meshmul mpi, in place of mpicxx and with all its options",
    .example = "CXX='meshmul c++' cmake -B build",
    .takes_settings = false,
    .takes_any_words = true,
    .run = stand_in_for_compiler<Language::cpp>,
};

extern const Command compile_command{
    .name = "compile", .takes_settings = false, .takes_any_words = true, .run = compile_for_folder};

}  // namespace experiments
