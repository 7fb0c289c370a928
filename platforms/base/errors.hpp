#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace platforms {

/// The input is wrong. Exit status 2.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// Each value is valid, but their combination is not supported. A sweep skips such a point.
class UnsupportedSetting : public InputError {
 public:
  using InputError::InputError;
};

/// A setting that was given means nothing for this run, which could go ahead without it.
class UnusedSetting : public UnsupportedSetting {
 public:
  UnusedSetting(std::string_view setting, std::string_view why)
      : UnsupportedSetting("{} has no meaning here: {}", setting, why), name(setting), reason(why) {}

  std::string name, reason;
};

/// The input was good and the run went wrong. Exit status 1.
class RunFailure : public std::runtime_error {
 public:
  template <class... Args>
  explicit RunFailure(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

}  // namespace platforms
