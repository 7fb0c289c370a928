#pragma once

#include <filesystem>
#include <string_view>
#include <unordered_map>

#include "experiments/running/private_folder.hpp"
#include "experiments/running/result.hpp"
#include "experiments/sweeps/keys.hpp"

namespace experiments {

/// The outcome of running one point.
struct Attempt {
  Key key = 0;
  /// The `outputs_key` of what it wrote.
  Key product = 0;
  Result result;
  /// The hash of the program as it was built, and the files that it read. Without those it is never used again.
  Key built = 0;
  std::optional<FilesRead> read;
  /// Where the time of a marked program went.
  std::vector<std::string> sentences;

  static Attempt without_result(Key key, Status status, const std::string& reason) {
    return {key, 0, {.status = status, .reason = reason}};
  }
  /// JSON that ends with a checksum of all before it.
  std::string line() const;
  /// Nothing for a line that is damaged, or has no checksum.
  static std::optional<Attempt> from_line(std::string_view line);
};

/// Every attempt that ever ended in a folder, one a line. Lines are only added, so a crash can tear at most the last.
/// Memory holds where each line is, and not what it says.
class Journal {
 public:
  explicit Journal(std::filesystem::path file);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// A full disk is a RunFailure.
  void add(const Attempt& attempt);
  /// From a journal that another process may still be writing. No result is replaced by a failure.
  void add_all_from(const std::filesystem::path& other);

  bool has(Key key) const { return lines_.contains(key); }
  /// With a product, the attempt must have written exactly that.
  bool has_result(Key key, std::optional<Key> product = {}) const;
  /// The last with that key.
  Attempt attempt(Key key) const;

 private:
  struct Line {
    off_t start;
    std::size_t size;
    Key product;
    bool is_ok;
  };

  std::filesystem::path file_;
  int descriptor_;
  off_t end_ = 0;
  std::unordered_map<Key, Line> lines_;
};

}  // namespace experiments
