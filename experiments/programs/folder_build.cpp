#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "experiments/programs/compiler.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/subprocess.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/text.hpp"
#include "simulator/mpi/programs/elf_image.hpp"
#include "simulator/mpi/programs/hosted_program.hpp"

namespace experiments {
namespace {

namespace fs = std::filesystem;
using simulator::ElfImage;
using Files = std::vector<fs::path>;
using FileTest = std::function<bool(const fs::path&)>;

/// The names that we intercept for each language. Plain compilers are among them, so that all of a program is counted.
const std::array<std::vector<std::string>, 3> compiler_names{
    {{"mpicc", "gcc", "cc"}, {"mpicxx", "mpic++", "mpiCC", "g++", "c++"}, {"mpif90", "mpifort", "mpif77", "gfortran"}}};

/// Leaves out what CMake and Python generated on the author's computer.
Files files_of(const fs::path& folder, const FileTest& is_wanted) {
  Files files = entries_in(folder, Links::only_within);
  std::erase_if(files, [&](const fs::path& file) {
    return !is_wanted(file) || is_folder(folder / file) || std::ranges::count(file, "CMakeFiles") > 0 ||
           std::ranges::count(file, "site-packages") > 0;
  });
  return files;
}

Files sources_of(const fs::path& folder) {
  return files_of(folder, [](const fs::path& file) { return language_of(file).has_value(); });
}

bool is_build_file(const fs::path& file) {
  const fs::path name = file.filename();
  return name == "Makefile" || name == "makefile" || name == "GNUmakefile" || name == "CMakeLists.txt";
}

/// Whether the pattern matches, with or without the file's folder and extension.
bool is_named(const fs::path& file, const std::string& pattern) {
  const std::string stem = language_of(pattern) ? fs::path(pattern).replace_extension().string() : pattern;
  return std::ranges::any_of(std::array{file, file.filename(), file.stem()}, [&](const fs::path& name) {
    return fnmatch(stem.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
  });
}

/// Each preference narrows the choice, unless no file meets it.
fs::path the_one_of(Files files, const Source& folder, std::vector<FileTest> preferences) {
  preferences.insert(preferences.begin(), [&](const fs::path& file) { return is_named(file, folder.executable); });
  for (const FileTest& is_preferred : preferences)
    if (std::ranges::any_of(files, is_preferred)) std::erase_if(files, std::not_fn(is_preferred));
  if (files.size() == 1) return files[0];
  throw platforms::InputError("{} has several programs: {}; choose one with --executable", folder.file.string(),
                              printable(listed_in_words({files.begin(), files.end()})));
}

bool file_mentions(const fs::path& file, std::string_view text) {
  return read_bytes(file).find(text) != std::string::npos;
}

Files mpi_sources_of(const fs::path& folder) {
  Files sources = sources_of(folder);
  std::erase_if(sources, [&](const fs::path& file) {
    const std::string text = platforms::lower(read_bytes(folder / file));
    return text.find("mpi_") == std::string::npos && text.find("mpi.h") == std::string::npos;
  });
  return sources;
}

class FolderBuild {
 public:
  FolderBuild(const Source& folder, BuildFor target) : folder_(folder), target_(target) {
    create_directories(copy_);
    copy_folder_for_run(folder.file, copy_, Links::only_within, folder.most_bytes);
    create_directories(tools_);
    const std::string path = std::getenv("PATH") ? std::getenv("PATH") : "";
    search_path_ = fmt::format("PATH={}:{}", tools_.string(), path);
    // Without the copy's own path, the same sources give the same bytes.
    for (int language = 0; language < std::ssize(compiler_names); ++language)
      for (const std::string& name : compiler_names[language])
        add_tool(name, fmt::format("PATH={} exec {} compile {} {} {} {} \"$@\"", shell_word(path),
                                   shell_word(program_path().string()), static_cast<int>(target), language,
                                   static_cast<int>(folder.counts),
                                   shell_word("-ffile-prefix-map=" + scratch_.path().string() + "=.")));
    for (const char* launcher : {"mpirun", "mpiexec"}) add_tool(launcher, "");  // a first target may also run it
    add_tool("mkdir", fmt::format(R"(PATH={} exec mkdir -p "$@")", shell_word(path)));  // its folders may be handed in
  }

  Build run() {
    const bool is_built = build();
    const Files products = executables();
    // A target that fails does no harm to the one that is asked for.
    const auto is_asked_for = [&](const fs::path& file) { return is_named(file, folder_.executable); };
    if (products.empty() || !(is_built || std::ranges::any_of(products, is_asked_for)))
      return {.errors = is_built ? log_ + "its build makes no executable" : log_};
    const auto calls_mpi = [&](const fs::path& file) {
      const std::string bytes = read_bytes(copy_ / file);
      const ElfImage image(bytes);
      return image.imports("MPI_Init") || image.imports("MPI_Init_thread") || image.imports("mpi_init_") ||
             image.imports("mpi_init_f08_");
    };
    const auto has_no_copy_above = [&](const fs::path& file) {
      return !file.has_parent_path() || std::ranges::count(products, file.filename()) == 0;
    };
    std::string program = read_bytes(copy_ / the_one_of(products, folder_, {calls_mpi, has_no_copy_above}));
    if (target_ == BuildFor::simulator && !ElfImage(program).needs(simulator::calls_library))
      return {.errors = "its build names a compiler by a whole path; let it name mpicc or mpicxx"};
    return {std::move(program), log_};
  }

 private:
  void add_tool(const std::string& name, const std::string& command) const {
    write_bytes(tools_ / name, "#!/bin/sh\n" + command + '\n');
    permissions(tools_ / name, fs::perms::owner_all);
  }

  /// Says whether it succeeded. The log speaks of the folder's own files.
  bool call(const fs::path& place, std::vector<std::string> words) {
    if (!is_file(tools_ / words[0]) && !is_on_path(words[0]))
      throw platforms::InputError("{} is needed to build {}; install it", words[0], folder_.file.string());
    words.insert(words.begin(), {"env", "-C", (copy_ / place).string(), "-u", "MAKEFLAGS", search_path_, "CC=cc",
                                 "CXX=c++", "FC=gfortran"});
    auto [status, text] = run_captured(words);
    const std::string start = (copy_ / "").string();
    for (std::size_t at = 0; (at = text.find(start, at)) != std::string::npos;) text.erase(at, start.size());
    if (status != 0) log_ += text;
    return status == 0;
  }

  // The build file nearest the top, since an archive often unpacks into a folder of its own. Not one that is for the
  // report, or for an old version further down.
  bool build() {
    const auto depth = [](const fs::path& file) { return std::ranges::distance(file); };
    const Files sources = mpi_sources_of(copy_);
    const auto is_for_program = [&](const fs::path& file) {
      const auto is_above = [&](const fs::path& source) { return depth(source) < depth(file); };
      const auto is_within = [&](const fs::path& source) { return lies_in(source, file.parent_path()); };
      return std::ranges::none_of(sources, is_above) &&
             (sources.empty() || std::ranges::any_of(sources, is_within) || file_mentions(copy_ / file, "mpi"));
    };
    const Files recipes = files_of(copy_, [&](const fs::path& file) {
      return is_build_file(file) &&
             (file.filename() == "CMakeLists.txt" || !file_mentions(copy_ / file, "CMAKE generated file")) &&
             is_for_program(file);
    });
    if (recipes.empty()) return build_from_sources();
    const auto top = depth(std::ranges::min(recipes, {}, depth));
    std::map<fs::path, bool> has_makefile;
    for (const fs::path& file : recipes)
      if (depth(file) == top) has_makefile[file.parent_path()] |= file.filename() != "CMakeLists.txt";
    bool is_built = true;
    for (const auto& [place, by_make] : has_makefile) is_built &= by_make ? make(place) : cmake(place);
    return is_built && (!executables().empty() || build_from_sources());  // the first target may be `clean`
  }

  // Rebuilds everything, since any objects and dependency files that were handed in are for another MPI.
  bool make(const fs::path& place) {
    for (const fs::path& file : files_of(copy_, [](const fs::path& name) { return name.extension() == ".d"; }))
      remove(copy_ / file);
    return call(place, {"make", "--always-make", "--keep-going", "--silent"});
  }

  // Our compilers need no flags. With these answers FindMPI searches no further, and leaves no variable empty.
  bool cmake(const fs::path& place) {
    std::vector<std::string> words{
        "cmake", "-S.", "-Bmeshmul-build", "--log-level=WARNING", "--no-warn-unused-cli", "-DMPI_m_LIBRARY=m"};
    for (std::size_t language = 0; language < compiler_names.size(); ++language) {
      const auto answer = [&](std::string_view variable, const std::string& value) {
        words.push_back(fmt::format("-DMPI_{}_{}={}", std::array{"C", "CXX", "Fortran"}[language], variable, value));
      };
      answer("COMPILER", tools_ / compiler_names[language][0]);
      answer("LIB_NAMES", "m");
      for (const char* folder : {"COMPILER_INCLUDE_DIRS", "HEADER_DIR", "F77_HEADER_DIR", "MODULE_DIR"})
        answer(folder, tools_);
    }
    return call(place, words) && call(place / "meshmul-build", {"make", "--keep-going", "--silent"});
  }

  // Each source with a main becomes an executable. It takes what it needs from an archive of the others.
  bool build_from_sources() {
    std::vector<std::string> flags{"-O2"}, linked, archive{"ar", "rc", "rest.a"};
    Files waiting = sources_of(copy_);
    for (const std::string& word : folder_.build_with) {
      const std::size_t start = word.starts_with("-I") || word.starts_with("-L") ? 2 : 0;
      const bool is_path = start > 0 ? word.size() > 2 : is_file(word);
      const std::string found = is_path ? word.substr(0, start) + fs::absolute(word.substr(start)).string() : word;
      if (language_of(word))
        waiting.emplace_back(found);
      else
        (is_file(word) || word.starts_with("-l") ? linked : flags).push_back(found);
    }
    std::set<fs::path> header_folders;
    for (const fs::path& header : files_of(copy_, is_header)) header_folders.insert("." / header.parent_path());
    for (const fs::path& place : header_folders) flags.insert(flags.end(), {"-idirafter", place});
    const auto compiler = [&](Language language, const std::vector<std::string>& words) {
      std::vector<std::string> command{compiler_names[static_cast<std::size_t>(language)][0]};
      if (language == Language::cpp) command.emplace_back("-std=gnu++20");
      command.insert(command.end(), flags.begin(), flags.end());
      command.insert(command.end(), words.begin(), words.end());
      return call("", command);
    };

    std::vector<std::pair<fs::path, std::string>> mains;
    Language linker = Language::c;
    const auto compiles = [&](const fs::path& source) {
      const std::string object = fmt::format("part{}.o", mains.size() + archive.size());
      if (!compiler(*language_of(source), {"-c", "." / source, "-o", object})) return false;
      linker = std::max(linker, *language_of(source));
      if (ElfImage(read_bytes(copy_ / object)).defines("main"))
        mains.emplace_back(source.is_absolute() ? source.filename() : source, object);
      else
        archive.push_back(object);
      return true;
    };
    // A Fortran module must be compiled before its users.
    do log_.clear();
    while (std::erase_if(waiting, compiles) > 0 && linker == Language::fortran && !waiting.empty());

    bool is_built =
        call("", archive) && (!mains.empty() || waiting.empty()) &&
        std::ranges::none_of(waiting, [&](const auto& file) { return file_mentions(copy_ / file, "main"); });
    for (auto& [source, object] : mains) {
      std::vector<std::string> words{object, "rest.a", "-o", "." / source.replace_extension()};
      words.insert(words.end(), linked.begin(), linked.end());
      is_built &= compiler(linker, words);
    }
    return is_built;
  }

  Files executables() const {
    return files_of(copy_, [&](const fs::path& file) {
      if (is_untouched_copy(copy_ / file) || !is_file(copy_ / file) || is_symlink(copy_ / file)) return false;
      const std::string bytes = read_bytes(copy_ / file);
      const ElfImage image(bytes);
      return image.needs(simulator::calls_library) ? image.defines("meshmul_started_alone")
                                                   : image.imports("__libc_start_main");
    });
  }

  const Source& folder_;
  BuildFor target_;
  ScratchFolder scratch_;
  fs::path copy_ = scratch_.path() / "copy", tools_ = scratch_.path() / "tools";
  std::string search_path_, log_;
};

}  // namespace

bool has_source(const fs::path& folder, Language language) {
  return std::ranges::count(sources_of(folder), language, language_of) > 0;
}

bool has_build_file(const fs::path& folder) { return !files_of(folder, is_build_file).empty(); }

std::optional<fs::path> python_main_file(const Source& folder) {
  const Files scripts = files_of(folder.file, [](const fs::path& file) { return file.extension() == ".py"; });
  const bool has_sources = !sources_of(folder.file).empty();
  if (scripts.empty() && !has_sources)
    throw platforms::InputError("{} has no source in C, C++, Fortran or Python", folder.file.string());
  const auto mentions = [&](std::string_view text) {
    return [&, text](const fs::path& file) { return file_mentions(folder.file / file, text); };
  };
  const bool is_python = !has_sources || folder.executable.ends_with(".py") ||
                         (mpi_sources_of(folder.file).empty() && std::ranges::any_of(scripts, mentions("mpi4py")));
  if (scripts.empty() || !is_python) return std::nullopt;
  const auto is_main = [](const fs::path& file) { return is_named(file, "main") || is_named(file, "__main__"); };
  const auto is_not_imported = [&](const fs::path& file) {
    return std::ranges::none_of(scripts, mentions("import " + file.stem().string())) &&
           std::ranges::none_of(scripts, mentions("from " + file.stem().string() + " import"));
  };
  return the_one_of(scripts, folder, {is_main, is_not_imported, mentions("mpi4py")});
}

Build build_folder(const Source& folder, BuildFor target) { return FolderBuild(folder, target).run(); }

}  // namespace experiments
