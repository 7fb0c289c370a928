#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "platforms/base/setting_reader.hpp"

namespace experiments {

using platforms::Expression;
using platforms::Given;
using platforms::Kind;
using platforms::Setting;
using platforms::Value;
using platforms::value_text;

/// In the order of a record's fields.
std::span<const Setting> all_settings();
platforms::Names setting_names();

/// In any letter case. An unknown name is an InputError with a hint.
const Setting& setting_named(std::string_view name);

/// A program's own parameter, such as a chunk size, is a setting from the moment that it is declared.
/// A name that is another setting's, or is no plain word, is an InputError.
const Setting& declare_parameter(std::string_view name);
bool is_parameter(const Setting& setting);

/// For a setting with an everyday name, such as `data`. A parameter may take that name, and the setting is then absent.
std::optional<std::string> text_unless_parameter(platforms::SettingReader& settings, std::string_view name);

/// Whether marking gives it a value unasked. Headings and pages leave these out.
inline bool is_set_by_marking(const Setting& setting) {
  return setting.name == "own_folder" || setting.name == "sandbox" || setting.name == "files_in";
}

/// The settings that only a user's program has.
constexpr std::string_view program_group = "Your own MPI program", marking_group = "Input, marking and limits";

}  // namespace experiments
