#include "experiments/settings/table.hpp"

#include <algorithm>
#include <deque>
#include <vector>

#include "algorithms/methods/all.hpp"
#include "experiments/settings/engines.hpp"
#include "experiments/settings/symbols.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"
#include "platforms/files/machine_settings.hpp"
#include "simulator/api/job.hpp"
#include "simulator/collectives/table.hpp"

namespace experiments {
namespace {

std::vector<Setting> make_table() {
  using enum Kind;
  namespace limits = platforms::limits;

  static std::vector<std::string_view> algorithm_names;
  for (const algorithms::Algorithm* algorithm : algorithms::all_algorithms())
    algorithm_names.push_back(algorithm->name);
  constexpr std::int64_t side = limits::matrix_side, largest_seed = 999'999'999'999'999;

  std::vector<Setting> table;
  const auto add = [&](std::string_view group, const std::vector<Setting>& settings) {
    for (const Setting& setting : settings) table.emplace_back(setting).group = group;
  };
  add("Problem",
      {{.name = "algorithm", .kind = choice, .help = "the algorithm", .choices = algorithm_names, .short_flag = 'a'},
       {.name = "n", .kind = count, .help = "the order of the matrices", .least = 1, .most = side, .short_flag = 'n'},
       {"rows", count, "rows of A and C; n unless given", "", {}, 1, side},
       {"inner", count, "columns of A and rows of B; n unless given", "", {}, 1, side},
       {"cols", count, "columns of B and C; n unless given", "", {}, 1, side},
       {.name = "p",
        .kind = count,
        .help = "processors; all of a machine with a shape unless given",
        .least = 1,
        .most = limits::processors,
        .short_flag = 'p'},
       {"serial", command, "the serial time that speedups are measured against, such as '2*n^3*t_flop'"}});
  add("Machine", platforms::machine_settings());
  add("Variants of the algorithm", algorithms::variant_settings());
  add("Arithmetic",
      {{"arithmetic", yes_no, "multiply and check real matrices; the times are the same without", "yes"},
       {"seed", count, "for generated matrices, the random mapping and noise", "1", {}, 0, largest_seed},
       {"whole_numbers", yes_no, "fill the generated matrices with whole numbers from 0 to 4, to multiply by hand"},
       {"matrix_a", file, "a file with A, or with n, A and B"},
       {"matrix_b", file, "a file with B"},
       {.name = "matrix_c", .kind = file, .help = "the file to write the product to", .is_output = true}});
  add("Engine", {{"engine", choice, "SimGrid's actors, SimGrid's MPI, or a real MPI", "s4u", engine_names},
                 {"repetitions", count, "timed runs on a real MPI", "5", {}, 1, 10'000},
                 {"launcher", command, "the command that starts a real MPI program; mpirun unless given"}});
  add(program_group,
      {{"program", command, "your own MPI program, as a file or a folder, and its arguments"},
       {"build_with", command, "more sources and flags for compiling your program, such as 'part.c -lopenblas'"},
       {"executable", command, "which of a folder's programs to run, where it has several; * and ? work"},
       {.name = "record",
        .kind = file,
        .help = "run your program under Open MPI, and save the recording here",
        .is_output = true},
       {"compute", choice, "how your program's computation is charged; declared, else counted, else timed", "",
        simulator::compute_names},
       {"host_speed", command, "this computer's peak for compute timed, such as 20Gflop/s; measured unless given"},
       {"region", command,
        "what to measure: all, timers, marked, or a phase's name; what your program marks unless given"},
       {"buffered", yes_no, "let your program's sends return before their receive", "no"},
       {"checks", choice, "whether your program's mistakes fail the run, only give warnings, or are not looked for",
        "on", simulator::checks_names},
       {"orders", count, "try so many other orders of the messages, where the program has a race", "", {}, 0, 10'000},
       {"order_seed", count, "run the program in the other order of this number", "", {}, 1, largest_seed}});
  for (const simulator::collectives::Collective& collective : simulator::collectives::all_collectives())
    if (std::ranges::count(table, collective.setting.name, &Setting::name) == 0)
      add(program_group, {collective.setting});
  add(marking_group,
      {{"input", file,
        "a file for your program's standard input, in whose name and text {n} works; meshmul's own unless given"},
       {"data", file, "a folder of files that each run gets a copy of"},
       {"files_in", file, "the folder with the files that a marked program's arguments name; an assignment's own"},
       {"expect", file,
        "a file of the lines that a program must print, or a folder with stdout and the files to write"},
       {"tolerance", real, "by what share a number with decimals may differ from the expected one", "1e-6", {}, 0, 1},
       {"strict", yes_no, "allow no other lines, blanks or digits than the expected ones"},
       {"own_folder", yes_no,
        "yes hides your files from a run, as with expect or wildcards; no lets a sweep's runs work in your folder"},
       {"sandbox", yes_no, "confine the build and the run, as with expect or wildcards"},
       {"time_limit", command, "seconds on the host for a marked run; 60 unless given"},
       {"memory_limit", command, "for a marked run or one in a sweep; 4GiB unless given"},
       {"output_limit", command, "on what such a run prints; 64MiB unless given"},
       {"file_limit", command, "on the files that a marked run writes; 256MiB unless given"}});
  return table;
}

constexpr std::string_view parameter_group = "Parameters";
constexpr std::size_t most_parameters = 16;
constexpr auto names_open_to_parameters = std::to_array<std::string_view>(
    {"data", "strict", "executable", "time_limit", "memory_limit", "output_limit", "file_limit", "barrier", "alltoall",
     "reduce", "reduce_scatter", "scan", "o", "g", "link_t_w"});

// It has room for the parameters from the start, so that no row ever moves.
struct SettingTable {
  std::vector<Setting> rows = make_table();
  std::vector<std::string_view> names;
  std::deque<std::string> parameter_names;

  SettingTable() {
    rows.reserve(rows.size() + most_parameters);
    names.reserve(rows.capacity());
    for (const Setting& setting : rows) names.push_back(setting.name);
  }
};

SettingTable& setting_table() {
  static SettingTable table;
  return table;
}

}  // namespace

std::span<const Setting> all_settings() { return setting_table().rows; }
platforms::Names setting_names() { return setting_table().names; }

bool is_parameter(const Setting& setting) { return setting.group == parameter_group; }

const Setting& declare_parameter(std::string_view name) {
  using platforms::InputError;
  SettingTable& table = setting_table();
  const auto known = platforms::find_name(name, table.names);
  if (known && is_parameter(table.rows[*known]) && table.names[*known] == name) return table.rows[*known];
  const bool takes_over = known && std::ranges::count(names_open_to_parameters, table.names[*known]) > 0;
  if (!takes_over && (known || std::ranges::count(formula_symbols(), name) > 0))
    throw InputError("the parameter {} has the name of a setting or a symbol; choose another",
                     platforms::in_quotes(name));
  if (name.empty() || name.size() > 40 || std::isalpha(static_cast<unsigned char>(name[0])) == 0 ||
      !std::ranges::all_of(name, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }))
    throw InputError("the parameter {} needs a short name of letters, digits and _, as in --param chunk=4",
                     platforms::in_quotes(name));
  if (table.parameter_names.size() == most_parameters)
    throw InputError("more parameters than the limit of {}", most_parameters);

  constexpr std::int64_t largest = 999'999'999'999'999;
  const std::size_t row = takes_over ? *known : table.rows.size();
  table.rows.resize(std::max(table.rows.size(), row + 1));
  table.names.resize(table.rows.size());
  table.names[row] = table.parameter_names.emplace_back(name);
  return table.rows[row] = {.name = table.names[row],
                            .kind = Kind::real,
                            .help = "a parameter of your program",
                            .least = -largest,
                            .most = largest,
                            .group = parameter_group};
}

std::optional<std::string> text_unless_parameter(platforms::SettingReader& settings, std::string_view name) {
  const auto value = is_parameter(setting_named(name)) ? std::nullopt : settings.take(name);
  return value ? std::optional(value_text(*value)) : std::nullopt;
}

const Setting& setting_named(std::string_view name) {
  const auto table = all_settings();
  const auto as_written = std::ranges::find(table, name, &Setting::name);
  return as_written != table.end() ? *as_written : table[platforms::choose_name(name, setting_names(), "setting")];
}

}  // namespace experiments
