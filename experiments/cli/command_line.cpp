#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <array>

#include "experiments/cli/command.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/resources.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::InputError;

std::string negated_flag(const Setting& setting) { return "--no-" + setting.flag().substr(2); }

std::string help_for(const Setting& setting) {
  std::string help(setting.help);
  if (!setting.choices.empty()) help += fmt::format(": {}", fmt::join(setting.choices, ", "));
  if (setting.kind == Kind::yes_no) help += fmt::format("; or {}", negated_flag(setting));
  if (!setting.default_text.empty()) help += fmt::format(" [{}]", setting.default_text);
  return help;
}

const char* value_name_for(Kind kind) {
  switch (kind) {
    case Kind::choice: return "NAME";
    case Kind::cost: return "TIME";
    case Kind::shape: return "AxB";
    case Kind::file: return "FILE";
    case Kind::name_or_file: return "NAME|FILE";
    case Kind::command: return "WORDS";
    default: return "N";
  }
}

void add_setting_flag(CLI::App& app, const Setting& setting, const std::string& group) {
  const std::string help = help_for(setting);
  if (setting.kind == Kind::yes_no) {
    app.add_flag(setting.flag(), help)->group(group);
    app.add_flag(negated_flag(setting))->group("")->disable_flag_override();
  } else {
    const std::string names = (setting.short_flag ? fmt::format("-{},", setting.short_flag) : "") + setting.flag();
    app.add_option(names, help)->type_name(value_name_for(setting.kind))->group(group);
  }
}

// Help lists the groups in the order in which they get their first flags.
void add_setting_flags(CLI::App& app, const std::vector<std::string_view>& first_groups) {
  const auto add_definitions = [&](const std::string& flag, const std::string& value_name, const std::string& help) {
    return app.add_option(flag, help)->type_name(value_name)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  };
  add_definitions("--formula", "NAME=TEXT", "your own formula, to set beside the result; may be repeated");
  constexpr auto common =
      std::to_array<std::string_view>({"algorithm", "n", "p", "t_s", "t_w", "t_flop", "topology", "platform"});
  const auto add_uncommon = [&](bool of_first_groups) {
    for (const Setting& setting : all_settings())
      if (std::ranges::count(common, setting.name) == 0 &&
          (std::ranges::count(first_groups, setting.group) > 0) == of_first_groups)
        add_setting_flag(app, setting, std::string(setting.group));
  };
  add_uncommon(true);
  for (const std::string_view name : common) add_setting_flag(app, setting_named(name), "Common settings");
  add_uncommon(false);
  add_definitions("--param", "NAME=N",
                  "a number for {NAME} in your program's arguments, and for formulas; may be repeated")
      ->group(std::string(program_group));
}

CLI::App* add_command(CLI::App& root, const Command& command) {
  CLI::App* parent = &root;
  const auto words = platforms::words_of(command.name);
  if (words.size() == 2) {
    const std::string group(words[0]);
    const auto found = root.get_subcommands([&](CLI::App* app) { return app->get_name() == group; });
    parent = found.empty() ? root.add_subcommand(group) : found[0];
    if (!command.summary.empty())
      parent->description(parent->get_description() + (found.empty() ? "" : " | ") + std::string(words[1]));
    parent->footer(fmt::format("Example:\n  {}", command.example));
  }
  CLI::App* app = parent->add_subcommand(std::string(words.back()), std::string(command.summary));
  if (command.summary.empty()) app->group("");
  app->footer(fmt::format("Example:\n  {}", command.example));
  return app;
}

// Only the chosen command gets its options: making those of all commands takes longer than a small run.
void add_options(CLI::App& app, const Command& command) {
  for (const Option& option : command.options) {
    const std::string name(option.name), help(option.help);
    if (name.starts_with('-') && option.value_name.empty())
      app.add_flag(name, help)->disable_flag_override();
    else if (option.takes_many())
      app.add_option(name, help)->type_name("")->expected(0, -1)->allow_extra_args();
    else if (option.value_name.starts_with('['))
      app.add_option(name, help)->type_name(std::string(option.value_name))->expected(0, 1);
    else
      app.add_option(name, help)
          ->type_name(name.starts_with('-') ? std::string(option.value_name) : "")
          ->required(option.required);
  }
  if (command.takes_settings) add_setting_flags(app, command.first_groups);
}

// `--lockstep yes,no` is read as `--lockstep=yes,no`.
void join_yes_no_values(std::vector<std::string>& words) {
  for (const Setting& setting : all_settings()) {
    const auto flag = std::ranges::find(words, setting.flag());
    if (setting.kind != Kind::yes_no || words.end() - flag < 2) continue;
    constexpr std::array<std::string_view, 4> answers{"yes", "no", "true", "false"};
    if (!platforms::find_name(platforms::split(flag[1], ',').front(), answers)) continue;
    *flag += "=" + flag[1];
    words.erase(flag + 1);
  }
}

std::optional<std::string> take_program(std::vector<std::string>& words) {
  const auto dashes = std::ranges::find(words, "--");
  if (dashes == words.end()) return std::nullopt;
  std::string program;
  for (auto word = dashes + 1; word != words.end(); ++word) program += shell_word(*word) + " ";
  words.erase(dashes, words.end());
  return program;
}

void refuse_leftovers(const CLI::App& app) {
  const std::vector<std::string> leftovers = app.remaining();
  if (leftovers.empty()) return;
  std::vector<std::string> known;
  const bool is_flag = leftovers[0].starts_with('-');
  if (is_flag)
    for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  else
    for (const CLI::App* command : app.get_subcommands({}))
      if (!command->get_group().empty()) known.push_back(command->get_name());
  if (known.empty() && app.get_option_no_throw("--program") && is_file(leftovers[0]))
    throw InputError("unexpected {}; a program and its arguments come after --, as in meshmul mpi -p 16 -- fox.c 256",
                     platforms::in_quotes(leftovers[0]));
  if (known.empty())
    throw InputError("unexpected {}; see meshmul {} --help", platforms::in_quotes(leftovers[0]), app.get_name());
  const std::string word = leftovers[0].substr(0, leftovers[0].find('='));
  const std::string hint = platforms::name_hint(word, std::vector<std::string_view>(known.begin(), known.end()));
  throw InputError("unknown {} {}; {}", is_flag ? "option" : "command", platforms::in_quotes(word),
                   is_flag && !hint.starts_with("did") ? "--help lists the options" : hint);
}

void read_settings(const CLI::App& app, Arguments& arguments) {
  for (const Setting& setting : all_settings()) {
    std::vector<std::string> texts = app.get_option(setting.flag())->results();
    if (setting.kind == Kind::yes_no && app.count(negated_flag(setting)) > 0) texts.emplace_back("no");
    if (texts.size() > 1) throw InputError("{} is given more than once; keep one", setting.flag());
    if (!texts.empty()) arguments.settings.emplace(setting.name, parse_values(setting, texts[0]));
  }
  for (const std::string_view definition : app.get_option("--param")->results()) {
    const auto equals = definition.find('=');
    if (equals == std::string_view::npos)
      throw InputError("--param is {}; write NAME=VALUES, such as chunk=1,2,4", platforms::in_quotes(definition));
    const Setting& parameter = declare_parameter(platforms::trim(definition.substr(0, equals)));
    if (!arguments.settings.emplace(parameter.name, parse_values(parameter, definition.substr(equals + 1))).second)
      throw InputError("the parameter {} is given more than once; keep one", parameter.name);
  }
  for (const std::string& definition : app.get_option("--formula")->results()) {
    const UserFormula formula = parse_formula(definition);
    if (std::ranges::count(arguments.formulas, formula.name, &UserFormula::name) > 0)
      throw InputError("two formulas are named {}; write each as NAME=TEXT", platforms::in_quotes(formula.name));
    arguments.formulas.push_back(formula);
  }
}

Arguments arguments_of(const CLI::App& app, const Command& command, const std::optional<std::string>& program) {
  Arguments arguments;
  for (const Option& option : command.options) {
    const auto& texts = app.get_option(std::string(option.name))->results();
    const bool is_switch = option.name.starts_with('-') && option.value_name.empty();
    if (option.takes_many())
      arguments.words = texts;
    else if (!texts.empty())
      arguments.options.emplace(option.name, is_switch ? "" : texts.back());
  }
  if (command.takes_settings) read_settings(app, arguments);
  if (program && !command.takes_settings) throw InputError("meshmul {} takes nothing after --", command.name);
  if (program) arguments.settings["program"] = parse_values(setting_named("program"), *program);
  return arguments;
}

}  // namespace

extern const Command run_command, sweep_command, explain_command, best_command, crossover_command,
    isoefficiency_command, fit_command, formula_command, report_command, serve_command, serve_request_command,
    graph_command, platform_show_command, platform_export_command, mpi_command, cc_command, cxx_command,
    calibrate_command, list_command, schema_command, sweep_task_command, worker_command, compile_command;

std::span<const Command* const> all_commands() {
  static constexpr std::array list{
      &run_command,
      &sweep_command,
      &explain_command,
      &best_command,
      &crossover_command,
      &isoefficiency_command,
      &fit_command,
      &formula_command,
      &report_command,
      &serve_command,
      &graph_command,
      &platform_show_command,
      &platform_export_command,
      &mpi_command,
      &cc_command,
      &cxx_command,
      &calibrate_command,
      &list_command,
      &schema_command,
      &sweep_task_command,
      &serve_request_command,
      &worker_command,
      &compile_command,
  };
  return list;
}

std::optional<Invocation> parse_command_line(std::vector<std::string> words) {
  for (const Command* command : all_commands())
    if (command->takes_any_words && words.size() > 1 && words[0] == command->name && words[1] != "--help")
      return Invocation{command, {.words = {words.begin() + 1, words.end()}}};
  const std::optional<std::string> program = take_program(words);
  join_yes_no_values(words);
  if (words.empty() || words[0] == "help") words = {"--help"};

  CLI::App root("meshmul simulates parallel algorithms and MPI programs, and sets their cost beside the formulas.",
                "meshmul");
  root.allow_extras()->require_subcommand(0, 1)->set_version_flag("--version", "meshmul " MESHMUL_VERSION);
  root.footer("Example:\n  meshmul run -a cannon -n 128 -p 64");
  const Command* chosen = nullptr;
  CLI::App* chosen_app = nullptr;
  for (const Command* command : all_commands()) {
    CLI::App* app = add_command(root, *command);
    const auto name = platforms::words_of(command->name);
    if (words.size() < name.size() || !std::equal(name.begin(), name.end(), words.begin())) continue;
    add_options(*(chosen_app = app), *(chosen = command));
  }

  const std::string first_word = words[0];
  try {
    std::ranges::reverse(words);
    root.parse(words);
  } catch (const CLI::Success& request) {
    root.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError("{}; see meshmul {} --help", error.what(), chosen ? chosen->name : first_word);
  }
  refuse_leftovers(root);
  for (const CLI::App* app : root.get_subcommands()) refuse_leftovers(*app);
  if (!chosen)
    throw InputError("meshmul {0} needs one of: {1}", first_word, root.get_subcommands().at(0)->get_description());
  refuse_leftovers(*chosen_app);
  return Invocation{chosen, arguments_of(*chosen_app, *chosen, program)};
}

}  // namespace experiments
