#pragma once

#include "experiments/programs/compiler.hpp"

// A program that is a folder of files.
namespace experiments {

/// Whether it has a source in that language.
bool has_source(const std::filesystem::path& folder, Language language);

/// The file to start, within the folder. Nothing if the folder is one to compile.
std::optional<std::filesystem::path> python_main_file(const Source& folder);

/// Builds a copy by its Makefile or CMakeLists.txt, or else from its sources. Having several executables to choose
/// from is an InputError.
Build build_folder(const Source& folder, BuildFor target);

}  // namespace experiments
