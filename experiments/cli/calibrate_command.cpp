#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/analysis/library_methods.hpp"
#include "experiments/analysis/own_calibration.hpp"
#include "experiments/cli/calibrate_check.hpp"
#include "experiments/cli/options.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/subprocess.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"
#include "platforms/files/machine_file.hpp"
#include "platforms/files/machine_settings.hpp"

namespace experiments {
namespace {

using platforms::Costs;
using platforms::InputError;

/// A measured time, beside the one that constant costs give.
struct Timing {
  /// The words of a message, or the side of a square product.
  double size, time, fitted;

  double error() const { return fitted / time - 1; }
};

std::vector<Timing> message_timings(const platforms::MessageTable& table, double t_s, double t_w, double word_bytes) {
  std::vector<Timing> timings;
  for (const auto& [bytes, time] : table.rows())
    timings.push_back({bytes / word_bytes, time, t_s + t_w * bytes / word_bytes});
  return timings;
}

std::vector<Timing> product_timings(const std::vector<platforms::MeasuredProduct>& products, double t_flop) {
  std::vector<Timing> timings;
  for (const auto& [rows, inner, cols, time] : products)
    if (rows == inner && inner == cols) timings.push_back({rows, time, t_flop * 2 * rows * inner * cols});
  return timings;
}

double rms_error(const std::vector<Timing>& timings) {
  double squares = 0;
  for (const Timing& timing : timings) squares += std::pow(timing.error(), 2);
  return std::sqrt(squares / static_cast<double>(timings.size()));
}

/// The machine that was written, and how far its constants are from its tables.
struct Calibrated {
  std::string file;
  Calibration calibration;
  Costs costs;
  std::vector<Timing> messages, node_messages, products;
  std::vector<MissingBenchmark> missing;
  bool is_this_computer = false;
};

void print_timings(const std::string& heading, const std::vector<Timing>& timings, const std::string& size_name) {
  if (timings.empty()) return;
  constexpr std::size_t most_shown = 24;
  const std::size_t stride = (timings.size() + most_shown - 1) / most_shown;
  Table table("rrrr");
  table.add({size_name, "measured", "formula", "off by"});
  for (std::size_t at = (timings.size() - 1) % stride; at < timings.size(); at += stride)
    table.add({platforms::format_count(timings[at].size), platforms::format_seconds(timings[at].time, 3),
               platforms::format_seconds(timings[at].fitted, 3), format_difference(timings[at].error())});
  fmt::print("{}\n{}  The formula is off by {:.0f}% (root mean square of {}).\n\n", heading, table.text("  "),
             100 * rms_error(timings), count_of(static_cast<double>(timings.size()), "row"));
}

void print_calibrated(const Calibrated& machine) {
  const auto shown = [](double seconds) { return platforms::format_seconds(seconds, 4); };
  const Costs& costs = machine.costs;
  print_timings(fmt::format("Messages, by ping-pong: t_s = {}, t_w = {}", shown(costs.t_s), shown(costs.t_w)),
                machine.messages, "words");
  print_timings(
      fmt::format("Within a node: node_t_s = {}, node_t_w = {}", shown(costs.node_t_s), shown(costs.node_t_w)),
      machine.node_messages, "words");
  print_timings(fmt::format("Block products: t_flop = {}", shown(costs.t_flop)), machine.products, "side");
  for (const std::string& source : machine.calibration.sources) fmt::print("{}\n", printable(source));
  fmt::print(
      "Simulations use the measured times, and formulas the constants.\nWrote {0}. To use it: meshmul run --platform "
      "{0} -a cannon -n 1024 -p 4\n",
      printable(shell_word(machine.file)));
  if (!machine.missing.empty()) {
    Table commands("ll");
    for (const auto& [command, purpose] : machine.missing) commands.add({command, "# " + purpose});
    fmt::print(
        "\n{} Run these on the cluster, and give calibrate all the files at once{}:\n{}",
        machine.is_this_computer
            ? "To describe a cluster instead, it needs five benchmarks."
            : fmt::format("It still lacks {}.", count_of(static_cast<double>(machine.missing.size()), "benchmark")),
        machine.calibration.settings.contains("ranks_per_node") ? "" : ", with CORES set to the cores of a node",
        commands.text("  "));
  }
  if (!machine.is_this_computer)
    fmt::print(
        "\nTo see how far to trust it, run osu_alltoall or IMB-MPI1 Alltoall there, and then:\n  meshmul calibrate "
        "--check alltoall.txt -p RANKS --platform {}\n",
        printable(shell_word(machine.file)));
}

Json calibration_record(const Calibrated& machine) {
  const auto rows_of = [](const std::vector<Timing>& timings, const char* size_name) {
    Json rows = Json::array();
    for (const Timing& timing : timings)
      rows.push_back({{size_name, count_as_json(timing.size)},
                      {"time", timing.time},
                      {"fitted", timing.fitted},
                      {"error", timing.error()}});
    return rows;
  };
  const auto error_of = [](const std::vector<Timing>& timings) {
    return timings.empty() ? Json() : Json(rms_error(timings));
  };
  Json missing = Json::array();
  for (const auto& [command, purpose] : machine.missing) missing.push_back({{"command", command}, {"for", purpose}});
  return {{"version", format_version},
          {"t_s", machine.costs.t_s},
          {"t_w", machine.costs.t_w},
          {"t_flop", machine.costs.t_flop},
          {"o", machine.costs.o},
          {"g", machine.costs.g},
          {"link_t_w", machine.costs.link_t_w ? Json(*machine.costs.link_t_w) : Json()},
          {"missing", missing},
          {"message_error", error_of(machine.messages)},
          {"product_error", error_of(machine.products)},
          {"messages", rows_of(machine.messages, "words")},
          {"node_messages", rows_of(machine.node_messages, "words")},
          {"products", rows_of(machine.products, "side")},
          {"oversubscribed", machine.calibration.oversubscribed},
          {"notices", machine.calibration.notices},
          {"file", machine.file}};
}

std::string machine_text(const Calibration& calibration) {
  const Given& settings = calibration.settings;
  std::vector<std::pair<std::string, std::string>> attributes;
  for (const Setting& setting : all_settings())
    if (const auto given = settings.find(setting.name); given != settings.end())
      attributes.emplace_back(setting.name, value_text(given->second));
  return platforms::machine_file_text(attributes, fmt::format("{}", fmt::join(calibration.sources, " ")),
                                      calibration.tables, calibration.methods);
}

/// Reads the text as a run would, so that no file is written that cannot be used.
Costs costs_in(const Calibration& calibration) {
  const ScratchFolder scratch;
  const std::string draft = scratch.path() / "machine.xml";
  write_bytes(draft, machine_text(calibration));
  try {
    return resolve_machine({{"platform", draft}, {"p", 1.0}}).machine.costs;
  } catch (const InputError& error) {
    const std::string_view reason = error.what();
    throw InputError("{}", reason.starts_with(draft) ? reason.substr(reason.find(": ", draft.size()) + 2) : reason);
  }
}

void note_unmeasured(Calibration& calibration) {
  const Given& settings = calibration.settings;
  const platforms::Tables& tables = calibration.tables;
  for (const auto& [cost, table] : {std::pair{"t_w", &tables.messages}, {"node_t_w", &tables.node_messages}})
    if (!table->tells_rate() && !settings.contains(cost))
      calibration.notices.push_back(
          fmt::format("a ping-pong ends at {}, too soon to tell {}; a run with larger messages needs {}",
                      platforms::format_bytes(table->rows().rbegin()->first), cost, setting_named(cost).flag()));
  const auto note = [&](bool measured, const char* cost, const char* source) {
    if (!measured && !settings.contains(cost))
      calibration.notices.push_back(fmt::format("{} was not measured, and keeps its default; give {} or {}", cost,
                                                source, setting_named(cost).flag()));
  };
  for (const char* cost : {"t_s", "t_w"}) note(!tables.messages.empty(), cost, "a ping-pong between nodes");
  if (settings.contains("ranks_per_node") && settings.at("ranks_per_node") != Value(1.0))
    for (const char* cost : {"node_t_s", "node_t_w"})
      note(!tables.node_messages.empty(), cost, "a ping-pong of several sizes within a node");
  note(!tables.products.empty(), "t_flop", "--from-products");
}

Calibration calibration_of_this_machine(const std::string& launcher, Given settings) {
  for (const char* cost : {"t_s", "t_w", "t_flop"})
    if (settings.contains(cost)) throw InputError("{} is what calibrate measures; leave it out", cost);
  settings.emplace("topology", "full");
  const double word_bytes = costs_in({settings}).word_bytes;
  Calibration calibration = measure_calibration(launcher);
  const Costs fit = fit_constant_costs(calibration.tables, word_bytes);
  settings.insert({{"t_s", fit.t_s}, {"t_w", fit.t_w}, {"t_flop", fit.t_flop}});
  calibration.settings = std::move(settings);
  return calibration;
}

Calibrated calibrated_machine(const Arguments& arguments, const BenchmarkFiles& files, Given settings) {
  Calibrated machine{.file = arguments.get("--out").value_or(usual_machine_file), .is_this_computer = files.empty()};
  const auto launcher = settings.extract("launcher");
  if (launcher && !files.empty()) throw InputError("launcher means nothing with files, as no MPI starts; leave it out");
  for (const auto& [name, value] : settings)
    if (std::ranges::count(platforms::machine_file_settings(), name) == 0)
      throw InputError("{} has no place in a machine file; leave it out", name);
  check_can_write(machine.file);
  Calibration& calibration = machine.calibration =
      files.empty() ? calibration_of_this_machine(launcher ? value_text(launcher.mapped()) : "", settings)
                    : read_calibration(files, settings);
  for (const char* name : {"node_t_s", "node_t_w"})
    if (settings.contains(name) && !calibration.settings.contains("ranks_per_node"))
      throw InputError("{} needs the size of a node, such as --ranks-per-node 32", name);
  if (const auto library = arguments.get("--mpi"); library || !files.empty()) {
    const std::size_t chosen = platforms::choose_name(library.value_or("mpich"), mpi_library_names, "MPI library");
    calibration.methods = methods_of(static_cast<MpiLibrary>(chosen));
    calibration.sources.push_back(fmt::format("The collectives' methods: those of {}.", mpi_library_names[chosen]));
    if (!library)
      calibration.notices.emplace_back(
          "collectives use the methods of MPICH, which Intel MPI is built on; for another library add --mpi openmpi or "
          "--mpi cray");
  }
  note_unmeasured(calibration);
  machine.missing = missing_benchmarks(files.empty() ? Calibration() : calibration);

  const Costs& costs = machine.costs = costs_in(calibration);
  const platforms::Tables& tables = calibration.tables;
  machine.messages = message_timings(tables.messages, costs.t_s, costs.t_w, costs.word_bytes);
  machine.node_messages = message_timings(tables.node_messages, costs.node_t_s, costs.node_t_w, costs.word_bytes);
  machine.products = product_timings(files.empty() ? square_products(tables) : tables.products.rows(), costs.t_flop);
  return machine;
}

int calibrate_a_machine(const Arguments& arguments) {
  const Given settings = single_values(arguments.settings);
  const BenchmarkFiles files{{arguments.words.begin(), arguments.words.end()},
                             arguments.get("--from"),
                             arguments.get("--from-node"),
                             arguments.get("--from-products"),
                             given_headings(arguments, {"bytes", "time", "round_trip", "unit", "placement", "benchmark",
                                                        "n", "p", "rows", "inner", "cols", "panel"})};
  if (arguments.has("--check")) {
    if (!files.empty() || arguments.has("--out"))
      throw InputError(
          "--check reads one file and writes no machine; calibrate first, and give its file as --platform");
    if (arguments.has("--mpi"))
      throw InputError(
          "--check uses the machine file's methods; give --mpi when you calibrate, or a method such as --alltoall "
          "bruck");
    return check_a_machine(arguments, settings);
  }
  if (arguments.has("--report")) throw InputError("--report draws the errors that --check finds; add --check FILE");

  const Calibrated machine = calibrated_machine(arguments, files, settings);
  write_whole_file(machine.file, [&](std::ostream& out) { out << machine_text(machine.calibration); });
  if (arguments.has("--json"))
    fmt::print("{}\n", json_line(calibration_record(machine)));
  else
    print_calibrated(machine);
  for (const std::string& notice : machine.calibration.notices) print_notice(notice);
  return 0;
}

}  // namespace

extern const Command calibrate_command{
    .name = "calibrate",
    .summary = "Write a machine file from benchmarks' output or by measuring a real MPI, or check one",
    .example = "meshmul calibrate benchmarks/*.txt --ranks-per-node 32 --t-flop 20Gflop/s --out mine.xml",
    .options = {{"FILES", "FILES", "the output of osu_latency, osu_bw, osu_mbw_mr, and IMB's PingPong and Sendrecv",
                 Use::reads},
                {"--from", "FILE", "a ping-pong between nodes: OSU, IMB, NetPIPE, or a table bytes,time", Use::reads},
                {"--from-node", "FILE", "a ping-pong within a node", Use::reads},
                {"--from-products", "FILE", "products on one process: a table n,time or rows,inner,cols,time",
                 Use::reads},
                headings_option,
                {"--mpi", "NAME", "the library whose methods the collectives use: mpich, openmpi or cray [mpich]"},
                {"--out", "FILE", "the machine file to write [calibrated.xml]", Use::writes},
                {"--check", "FILE", "predict a measured collective or Sendrecv on --platform [calibrated.xml]",
                 Use::reads},
                {"--report", "FILE.html", "write the errors of --check as a page with charts", Use::writes},
                {"--json", "", "print the costs and the measurements, or the errors, as JSON"}},
    .run = calibrate_a_machine,
};

}  // namespace experiments
