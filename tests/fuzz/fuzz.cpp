// libFuzzer targets for the parsers. FUZZ_TARGET names the one to run.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>

#include "experiments/formats/graph_file.hpp"
#include "experiments/formats/matrix_file.hpp"
#include "experiments/formats/timing_file.hpp"
#include "experiments/formulas/evaluate.hpp"
#include "experiments/lab/request.hpp"
#include "experiments/settings/given.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/subprocess.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"
#include "platforms/files/machine_file.hpp"
#include "platforms/model/mapping.hpp"
#include "simulator/mpi/recording/format.hpp"
#include "simulator/simgrid/plain_cluster.hpp"
#include "targets.hpp"

namespace {

std::filesystem::path as_file(std::string_view text) {
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, text.data(), text.size(), 0) == std::ssize(text));
  return fmt::format("/proc/self/fd/{}", file);
}

void fuzz_quantities(unsigned choice, std::string_view text) {
  const double seconds = platforms::parse_cost(text, static_cast<platforms::Per>(choice % 3), "cost");
  require(seconds >= 0 && seconds <= platforms::limits::largest_cost);
  require(platforms::to_seconds(platforms::format_seconds(seconds), platforms::Per::event).has_value());
}

void fuzz_ranges(unsigned choice, std::string_view text) {
  constexpr std::array names{"n", "p", "seed", "t_s", "t_w", "noise", "shape", "algorithm", "lockstep"};
  const experiments::Setting& setting = experiments::setting_named(names[choice % names.size()]);
  const auto values = experiments::parse_values(setting, text);
  require(!values.empty() && std::ssize(values) <= platforms::limits::sweep_points);
  require(experiments::parse_value(setting, experiments::value_text(values.back())) == values.back());
}

void fuzz_formulas(unsigned choice, std::string_view text) {
  constexpr std::array<std::string_view, 3> known{"n", "p", "t_s"};
  experiments::Symbols symbols;
  for (const std::string& name : experiments::symbols_in(text, known)) symbols[name] = choice;
  require(std::isfinite(experiments::evaluate(text, symbols).value_or(0)));
}

void fuzz_requests(unsigned, std::string_view text) {
  static const experiments::LabProgram own{{{"program", "own.c {n} {steps}"}}, {{"steps", "2"}}};
  const experiments::LabRequest request = experiments::read_lab_request(std::string(text), own);
  for (const auto& [name, values] : request.lists) {
    const auto own_text = request.program.settings.find(name);
    if (own_text != request.program.settings.end() && own_text->second == request.texts.at(name)) continue;
    const auto kind = experiments::setting_named(name).kind;
    require(kind != platforms::Kind::file && kind != platforms::Kind::command);
    for (const auto& value : values)
      require(kind != platforms::Kind::name_or_file || experiments::value_text(value).find('/') == std::string::npos);
  }
}

void fuzz_matrices(unsigned choice, std::string_view text) {
  const auto file = as_file(text);
  const auto read = formats::read_operands(file, choice % 2 == 0 ? std::optional(file) : std::nullopt);
  require(read.a.cols() == read.b.rows());
  for (const algorithms::Matrix* matrix : {&read.a, &read.b}) {
    require(!matrix->values().empty() && std::ssize(matrix->values()) == matrix->rows() * matrix->cols());
    require(std::isfinite(matrix->values().front()) && std::isfinite(matrix->values().back()));
  }
}

void fuzz_graphs(unsigned choice, std::string_view text) {
  const auto graph = formats::read_graph(as_file(text), static_cast<formats::GraphFormat>(choice % 3), false);
  const auto n = std::ssize(graph.vertices);
  require(n > 0 && graph.weights.rows() == n && std::ssize(graph.weights.values()) == n * n);
  require(std::ssize(std::set(graph.vertices.begin(), graph.vertices.end())) == n && graph.weights(n - 1, n - 1) <= 0);
}

void fuzz_measurements(unsigned, std::string_view text) {
  for (const formats::Measurement& row : formats::read_measurements(as_file(text)))
    require(row.n.value_or(1) >= 1 && row.p.value_or(0) >= 1 && row.time > 0 && std::isfinite(row.time));
}

void fuzz_timings(unsigned choice, std::string_view text) {
  if (choice % 3 == 2) {
    for (const formats::ProductTiming& row : formats::read_products(as_file(text)))
      require(row.rows >= 1 && row.inner >= 1 && row.cols >= 1 && std::isfinite(row.time));
    return;
  }
  const auto runs = formats::read_benchmarks(as_file(text)).runs;
  require(!runs.empty());
  for (const formats::BenchmarkRun& run : runs) {
    require(!run.rows.empty() && run.ranks >= 0 && run.window > 0);
    for (const formats::MessageTiming& row : run.rows) require(row.bytes >= 0 && std::isfinite(row.time));
  }
}

void fuzz_recordings(unsigned choice, std::string_view text) {
  namespace recording = simulator::recording;
  try {
    const recording::Recording parts = recording::split_recording(text);
    require(std::ssize(parts.ranks) == parts.header.ranks);
    if (choice % 2 == 0) recording::check_sum(text);
    for (const std::string_view rank : parts.ranks)
      recording::read_rank(rank, [](const recording::RecordedCall& call, const recording::RankLines& lines) {
        require(call.site <= lines.sites.size() && call.counted_flops >= 0 && call.host_nanoseconds >= 0);
      });
  } catch (const std::invalid_argument& damage) {
    throw platforms::InputError("{}", damage.what());
  }
}

void fuzz_mappings(unsigned choice, std::string_view text) {
  const std::vector<platforms::Host> hosts{{"a"}, {"b"}, {"n1"}, {"c.d"}, {"7"}}, none;
  const auto nodes = platforms::listed_mapping(text, "file", 4, 5, choice % 2 == 0 ? hosts : none);
  const std::set distinct(nodes.begin(), nodes.end());
  require(nodes.size() == 4 && distinct.size() == 4 && *distinct.begin() >= 0 && *distinct.rbegin() < 5);
}

void fuzz_clusters(unsigned choice, std::string_view text) {
  const std::string whole(text);
  const auto cluster = simulator::PlainCluster::in(whole);
  if (!cluster) return;
  const int node = static_cast<int>(choice) % cluster->size();
  const std::string trimmed = cluster->text_with({node, node});
  const auto part = simulator::PlainCluster::in(trimmed);
  require(part && part->size() == 1 && part->host_name(0) == cluster->host_name(node));
}

void fuzz_machines(unsigned size, std::string_view text) {
  const auto file = platforms::read_machine_file(as_file(text));
  const auto* machine = std::get_if<platforms::MachineFile>(&file);
  if (!machine) return;
  const platforms::Tables& tables = machine->parts.tables;
  const double side = size + 1;
  for (const platforms::MessageTable* table : {&tables.messages, &tables.node_messages})
    require(table->empty() || table->time(side * side) >= side * side * table->byte_time() * (1 - 1e-9));
  require(tables.products.empty() || tables.products.time(platforms::Work::product(side, 3, side)) > 0);
  // What `calibrate` writes of these parts must open again.
  const std::string written = platforms::machine_file_text({}, "", tables, machine->parts.methods);
  try {
    const auto again = std::get<platforms::MachineFile>(platforms::read_machine_file(as_file(written))).parts;
    require(again.methods.size() == machine->parts.methods.size());
    require(again.tables.messages.rows().size() == tables.messages.rows().size());
    require(again.tables.loaded_node.ranks == tables.loaded_node.ranks);
  } catch (const platforms::InputError&) {
    require(false);
  }
}

void fuzz_platforms(unsigned, std::string_view text) {
  const auto [xml, profile] = two_texts(text);
  in_scratch("profile.txt", profile);
  const auto file = platforms::read_machine_file(in_scratch("platform.xml", xml));
  const auto* platform = std::get_if<platforms::SimGridFile>(&file);
  if (!platform) return;
  platform->describe_model();
  // SimGrid is given this text. It must have the same lines, be XML still, and set no option.
  require(std::ranges::count(platform->text, '\n') ==
          std::ranges::count(platforms::read_text_file(in_scratch("platform.xml"), "platform", 1 << 20), '\n'));
  try {
    const auto again =
        std::get<platforms::SimGridFile>(platforms::read_machine_file(in_scratch("platform.xml", platform->text)));
    require(again.network_options.empty() && again.other_options.empty());
  } catch (const platforms::InputError&) {
    require(false);
  }
}

}  // namespace

std::filesystem::path in_scratch(std::string_view name) {
  static const experiments::ScratchFolder folder;
  return folder.path() / name;
}

std::filesystem::path in_scratch(std::string_view name, std::string_view text) {
  const std::filesystem::path file = in_scratch(name);
  create_directories(file.parent_path());
  remove(file);  // truncating it would wait for the disk
  experiments::write_bytes(file, text);
  return file;
}

// The first byte chooses among the target's variants, and the rest is the text.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto target =
      std::map<std::string, void (*)(unsigned, std::string_view)>{
          {"quantities", fuzz_quantities},   {"ranges", fuzz_ranges},         {"requests", fuzz_requests},
          {"matrices", fuzz_matrices},       {"graphs", fuzz_graphs},         {"measurements", fuzz_measurements},
          {"mappings", fuzz_mappings},       {"recordings", fuzz_recordings}, {"clusters", fuzz_clusters},
          {"timings", fuzz_timings},         {"machines", fuzz_machines},     {"platforms", fuzz_platforms},
          {"formulas", fuzz_formulas},       {"answers", fuzz_answers},       {"commands", fuzz_commands},
          {"assignments", fuzz_assignments}, {"students", fuzz_students},     {"executables", fuzz_executables},
          {"results", fuzz_results},         {"journals", fuzz_journals}}
          .at(std::getenv("FUZZ_TARGET"));
  if (size == 0) return 0;
  try {
    target(data[0], {reinterpret_cast<const char*>(data) + 1, size - 1});
  } catch (const platforms::InputError& error) {
    require(*error.what() != '\0');
  }
  return 0;
}
