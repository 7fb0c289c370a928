#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "experiments/system/watched_build.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {

enum class Language { c, cpp, fortran };

/// By its extension. Nothing for a file that is no source.
std::optional<Language> language_of(const std::filesystem::path& file);

bool is_header(const std::filesystem::path& file);

/// Whether this build has the compiler's plugin that counts flops.
bool can_count_flops();

/// What `meshmul cc` and `meshmul c++` run: the compiler with these words, and all that a program needs to be
/// simulated.
std::vector<std::string> simulated_mpi_compiler(Language language, const std::vector<std::string>& words, bool counts);

/// The same with Open MPI's compiler, for a program that is to be recorded.
std::vector<std::string> open_mpi_compiler(Language language, const std::vector<std::string>& words, bool counts);

struct Source {
  /// Or a folder.
  std::filesystem::path file;
  /// More sources and flags.
  std::vector<std::string> build_with;
  bool counts = false;
  /// For a folder: the pattern that chooses among its programs, and the limit on its files.
  std::string executable;
  double most_bytes = 0;
  /// Whether the cache of built programs may be read and written.
  bool uses_cache = false;
};

enum class BuildFor { simulator, open_mpi };

/// The compiler failed within the plugin that counts, or could not load it.
class CountingFailure : public platforms::InputError {
 public:
  using InputError::InputError;
};

/// The bytes of the program. If it does not compile, an InputError holds all the compiler's errors.
std::string compile(const Source& source, BuildFor target);

/// Whether it has a source in that language.
bool has_source(const std::filesystem::path& folder, Language language);

/// Whether a Makefile or a CMakeLists.txt lies in it, at any depth.
bool has_build_file(const std::filesystem::path& folder);

/// The file to start, within the folder. Nothing if the folder is one to compile.
std::optional<std::filesystem::path> python_main_file(const Source& folder);

/// Builds a copy by its Makefile or CMakeLists.txt, or else from its sources. Having several executables to choose
/// from is an InputError.
Build build_folder(const Source& folder, BuildFor target);

}  // namespace experiments
