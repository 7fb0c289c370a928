#include "experiments/cli/options.hpp"

#include "experiments/settings/given.hpp"
#include "experiments/system/files.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/names.hpp"
#include "platforms/base/text.hpp"

namespace experiments {

std::optional<int> job_count(const Arguments& arguments, std::string_view option) {
  constexpr int most = 10'000;
  if (!arguments.has(option)) return std::nullopt;
  return static_cast<int>(platforms::parse_count(*arguments.get(option), 1, most, option));
}

std::optional<double> timeout_seconds(const Arguments& arguments) {
  const auto text = arguments.get("--timeout");
  if (!text) return std::nullopt;
  const auto seconds = platforms::to_seconds(*text, platforms::Per::event);
  if (!seconds || *seconds <= 0)
    throw platforms::InputError("--timeout is {}; give seconds above zero, such as 600", platforms::in_quotes(*text));
  return seconds;
}

std::optional<HandoutTable> handout_table(const Arguments& arguments) {
  const auto format = arguments.get(table_option.name), columns = arguments.get(columns_option.name);
  if (columns && !format) throw platforms::InputError("--columns needs --table; add --table markdown or --table latex");
  if (format && (arguments.has("--json") || arguments.has("--dry-run")))
    throw platforms::InputError("--table prints the results, so it goes with neither --json nor --dry-run");
  return format ? std::optional(HandoutTable(*format, columns, arguments.get("--sort"))) : std::nullopt;
}

formats::Headings given_headings(const Arguments& arguments, std::initializer_list<std::string_view> names) {
  formats::Headings headings;
  const auto text = arguments.get(headings_option.name);
  if (!text) return headings;
  std::string* last = nullptr;
  for (const std::string_view part : platforms::split(*text, ',')) {
    const auto equals = part.find('=');
    if (equals == std::string_view::npos && last == nullptr)
      throw platforms::InputError("--headings is {}; write it like {}=HEADING", platforms::in_quotes(*text),
                                  *names.begin());
    if (equals == std::string_view::npos) {
      *last += fmt::format(",{}", part);  // such as `time=Time, ms`
      continue;
    }
    const std::string_view name = names.begin()[platforms::choose_name(part.substr(0, equals), names, "column")];
    if (headings.contains(name)) throw platforms::InputError("--headings gives {} twice", name);
    last = &(headings[name] = platforms::trim(part.substr(equals + 1)));
  }
  return headings;
}

void check_outputs(const Command& command, const Arguments& arguments) {
  FilesInUse files;
  for (const auto& [name, values] : arguments.settings)
    for (const Value& value : values) add_file_of(setting_named(name), value, files);
  for (const Option& option : command.options) {
    const auto file = arguments.get(option.name);
    const std::string what = option.name.starts_with('-') ? std::string(option.name) : "the input";
    if (option.takes_many())
      for (const std::string& word : arguments.words) files.reads(word, what);
    if (file && option.use == Use::reads) files.reads(*file, what);
    if (!file || option.use != Use::writes) continue;
    check_can_write(*file);
    files.writes(*file, what);
  }
}

}  // namespace experiments
