#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "experiments/settings/table.hpp"

// The name of a setting in braces, such as {n}, stands for its value. Braces around anything else stay as they are.
namespace experiments {

using ValueOfSetting = std::function<std::optional<Value>(const Setting&)>;

/// A placeholder without a value is an InputError, which says that it is in `where`.
std::string with_settings_placed(std::string_view text, std::string_view where, const ValueOfSetting& value_of);
std::string with_settings_placed(std::string_view text, std::string_view where, const Given& settings);

/// Whether the byte is a control character that text does not have.
bool is_binary_byte(unsigned char byte);

/// The text of the file `input`, with the settings placed. Nothing where that would not change it, and for binary data.
std::optional<std::string> placed_input(const Given& settings);

}  // namespace experiments
