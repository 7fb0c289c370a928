#pragma once

#include <doctest/doctest.h>
#include <rapidcheck.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>

namespace testing {

inline bool close(double actual, double expected, double tolerance = 1e-9) {
  return std::abs(actual - expected) <= tolerance * std::abs(expected);
}

/// From `least` to `most`, evenly, inside a RapidCheck property.
inline int pick(int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }

/// The message of the `Error` that `action` throws; empty when it throws none.
template <class Error, class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

/// A file with the given text, for as long as the object lives.
class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& text, const std::string& name = "input.txt") {
    static int count = 0;
    path_ = std::filesystem::temp_directory_path() /
            ("meshmul-" + std::to_string(getpid()) + "-" + std::to_string(++count) + "-" + name);
    std::ofstream(path_, std::ios::binary) << text;
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { std::filesystem::remove(path_); }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace testing

#define CHECK_MENTIONS(text, part)                                                 \
  do {                                                                             \
    const std::string mentioning = (text);                                         \
    CHECK_MESSAGE(mentioning.find(part) != std::string::npos, "in: ", mentioning); \
  } while (false)
