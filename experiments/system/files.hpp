#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>

#include "platforms/base/errors.hpp"

namespace experiments {

// For the files that we and our workers hand each other.

inline std::string read_bytes(const std::filesystem::path& file) {
  const std::ifstream in(file, std::ios::binary);
  if (!in) throw platforms::RunFailure("cannot read {}", file.string());
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return std::move(bytes).str();
}

inline void write_bytes(const std::filesystem::path& file, std::string_view bytes) {
  if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush))
    throw platforms::RunFailure("cannot write {}", file.string());
}

/// An InputError when the file could not be written. Call it before long work.
void check_can_write(const std::filesystem::path& file);

/// The file is replaced whole, or left as it was with a RunFailure.
void write_whole_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

/// Deletes the temporary files of `write_whole_file` whose process was killed.
void remove_partial_files(const std::filesystem::path& folder);

/// Keeps a command from writing over what it reads, or over its other outputs, under whatever name.
/// Both calls throw an InputError. `what` is how the user gave the file, such as `--out`.
class FilesInUse {
 public:
  void reads(const std::filesystem::path& file, const std::string& what);
  void writes(const std::filesystem::path& file, const std::string& what);

 private:
  struct Use {
    std::string what;
    bool is_written;
  };
  void add(const std::filesystem::path& file, const Use& use);

  std::map<std::string, Use> uses_;
};

}  // namespace experiments
