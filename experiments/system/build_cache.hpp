#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "experiments/system/watched_build.hpp"

// Built programs, kept between commands in the user's cache folder.
namespace experiments {

/// It need not exist. Empty if the environment names none.
std::filesystem::path build_cache_folder();

/// The program of an earlier `make`, if nothing that went into it has changed; or else what `make` gives now.
/// `options` must tell apart all builds of `source` in one working folder and environment.
Build kept_or_built(const std::filesystem::path& source, const std::string& options,
                    const std::function<Build()>& make);

}  // namespace experiments
