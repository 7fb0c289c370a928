#include "experiments/settings/placeholders.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <fstream>

#include "experiments/system/files.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

bool is_letter(unsigned char letter) { return std::isalpha(letter) != 0; }

bool may_be_in_name(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == ' ';
}

// In pieces, so that a large file of numbers is never held in memory. A pipe can be read only once, by the program.
bool is_text_with_braces(const std::filesystem::path& file) {
  if (!is_regular_file(file)) return false;
  std::ifstream in(file, std::ios::binary);
  std::array<char, 1 << 16> buffer{};
  bool has_braces = false;
  while (const auto size = in.read(buffer.data(), buffer.size()).gcount()) {
    const std::string_view piece(buffer.data(), size);
    if (std::ranges::any_of(piece, is_binary_byte)) return false;
    has_braces = has_braces || piece.find('{') != std::string_view::npos;
  }
  return has_braces;
}

}  // namespace

bool is_binary_byte(unsigned char byte) { return std::iscntrl(byte) != 0 && std::isspace(byte) == 0; }

std::string with_settings_placed(std::string_view text, std::string_view where, const ValueOfSetting& value_of) {
  std::string placed;
  for (std::size_t open = 0; (open = text.find('{')) != std::string_view::npos;) {
    placed += text.substr(0, open);
    text.remove_prefix(open + 1);
    const std::string_view name(text.begin(), std::ranges::find_if_not(text, may_be_in_name));
    const bool may_be_name = text.substr(name.size()).starts_with('}') && std::ranges::any_of(name, is_letter);
    const auto known = may_be_name ? platforms::find_name(name, setting_names()) : std::nullopt;
    if (!known) {
      placed += '{';
      continue;
    }
    const Setting& setting = all_settings()[*known];
    const std::optional<Value> value = value_of(setting);
    if (!value) throw platforms::InputError("{{{}}} in {} has no value; give {}", name, where, setting.flag());
    placed += value_text(*value);
    text.remove_prefix(name.size() + 1);
  }
  return placed += text;
}

std::string with_settings_placed(std::string_view text, std::string_view where, const Given& settings) {
  return with_settings_placed(text, where, [&](const Setting& setting) {
    const auto found = settings.find(setting.name);
    return found == settings.end() ? std::nullopt : std::optional(found->second);
  });
}

std::optional<std::string> placed_input(const Given& settings) {
  const std::string file = settings.contains("input") ? value_text(settings.at("input")) : "";
  if (!is_text_with_braces(file)) return std::nullopt;
  const std::string text = read_bytes(file);
  std::string placed = with_settings_placed(text, file, settings);
  return placed == text ? std::nullopt : std::optional(std::move(placed));
}

}  // namespace experiments
