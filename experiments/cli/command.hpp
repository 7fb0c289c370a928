#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/settings/experiment.hpp"

namespace experiments {

/// What a command does with the file that an option names. `check_outputs` keeps one from overwriting another.
enum class Use { none, reads, writes };

/// What a command takes beside the settings.
struct Option {
  /// `--out`, or without dashes a positional argument such as `FILE`, or `FILES` for any number of them.
  std::string_view name;
  /// Such as `DIR`, or `[DIR]` if it may be left out. Empty for a switch.
  std::string_view value_name;
  std::string_view help;
  Use use = Use::none;
  bool required = false;

  bool takes_many() const { return name == "FILES"; }
};

struct Arguments {
  ValueLists settings;
  std::vector<UserFormula> formulas;
  /// By the option's name, with empty text for a switch.
  std::map<std::string, std::string, std::less<>> options;
  /// The words after the name of a command that `takes_any_words`, or its `FILES`.
  std::vector<std::string> words;

  bool has(std::string_view name) const { return options.contains(name); }
  std::optional<std::string> get(std::string_view name) const {
    return has(name) ? std::optional(options.find(name)->second) : std::nullopt;
  }
};

struct Command {
  /// Two words make a subcommand, such as "analyze fit".
  std::string_view name;
  /// Empty for a command that only the program itself calls, which help leaves out.
  std::string_view summary;
  std::string_view example;
  std::vector<Option> options;
  /// Whether it has a flag for every setting, and `--formula`. What follows `--` is the setting `program`.
  bool takes_settings = true;
  /// The groups of settings that its help lists before the common ones.
  std::vector<std::string_view> first_groups;
  /// Whether all that follows its name is for another program.
  bool takes_any_words = false;
  /// Gives the exit status. An InputError is status 2, and any other exception 1.
  int (*run)(const Arguments& arguments);
};

std::span<const Command* const> all_commands();

struct Invocation {
  const Command* command;
  Arguments arguments;
};

/// From the words after the program's name. Nothing when they asked for help or the version, which is then printed.
std::optional<Invocation> parse_command_line(std::vector<std::string> words);

}  // namespace experiments
