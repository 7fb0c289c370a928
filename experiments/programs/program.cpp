#include "experiments/programs/program.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "algorithms/matrices/blas.hpp"
#include "experiments/programs/compiler.hpp"
#include "experiments/running/machines.hpp"
#include "experiments/running/point.hpp"
#include "experiments/settings/plan_of.hpp"
#include "experiments/settings/program_file.hpp"
#include "experiments/settings/table.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"
#include "simulator/mpi/programs/elf_image.hpp"

namespace experiments {
namespace {

// One core's flops a second in OpenBLAS: the best of many short products, since other load can only slow them.
double measured_host_speed() {
  constexpr int side = 384, tries = 40;
  const std::vector<double> operand(std::size_t{side} * side, 1);
  std::vector<double> product(operand.size());
  std::clock_t shortest = CLOCKS_PER_SEC * 1000;
  for (int attempt = 0; attempt < tries; ++attempt) {
    const std::clock_t start = std::clock();
    algorithms::blas_multiply_add(side, side, side, operand.data(), operand.data(), product.data());
    shortest = std::min(shortest, std::max<std::clock_t>(std::clock() - start, 1));
  }
  return 2.0 * side * side * side * CLOCKS_PER_SEC / static_cast<double>(shortest);
}

using platforms::UnsupportedSetting;

namespace collectives = simulator::collectives;

std::optional<double> host_speed_from(const std::string& text) {
  if (platforms::lower(text) == "measured") return std::nullopt;
  const auto seconds = platforms::to_seconds(text, platforms::Per::flop);
  if (!seconds || *seconds < 1e-15 || *seconds > 1e-3 || !text.ends_with("/s"))
    throw platforms::InputError("host_speed is {}; give a rate such as 20Gflop/s, or measured",
                                platforms::in_quotes(text));
  return 1 / *seconds;
}

collectives::Choices methods_from(platforms::SettingReader& settings, const PlatformFile& platform) {
  collectives::Choices choices(platform.parts.methods);
  for (const collectives::Collective& collective : collectives::all_collectives()) {
    if (choices.has(collective.kind) && !settings.is_given(collective.setting.name)) continue;
    const auto name = text_unless_parameter(settings, collective.setting.name);
    if (!name) continue;
    const collectives::Method& method = collective.method_named(*name);
    if (!method.is_stream())
      choices.choose(collective.kind, method);
    else if (settings.is_given("algorithm"))
      settings.notice(fmt::format("{0} has no method {1}, so it uses the tree and only the formulas use {1}",
                                  collective.call, *name));
    else
      throw UnsupportedSetting("{} has no method {}, which is not made of messages; choose another", collective.call,
                               *name);
    if (method.cuts == collectives::Cuts::into_packets) choices.packets = static_cast<int>(*settings.number("packets"));
  }
  return choices;
}

}  // namespace

Program::Setup resolve_program(platforms::SettingReader& settings, Point& point) {
  if (point.engine->is_real)
    throw UnsupportedSetting("engine mpi runs only the built-in algorithms; start your own program with mpirun");
  // A program brings its MPI calls to meshmul's own library, whichever simulated engine is named.
  point.engine = &s4u_engine;
  settings.resolved("engine", std::string(s4u_engine.name));
  Program::Setup setup{.command = *settings.text("program"),
                       .buffered = settings.yes("buffered"),
                       .methods = methods_from(settings, platform_file_of(point.given)),
                       .region = settings.text("region").value_or("")};
  setup.checks = *settings.choice<simulator::Checks>("checks");
  setup.orders = static_cast<int>(settings.number("orders").value_or(0));
  setup.order_seed = static_cast<std::uint64_t>(settings.number("order_seed").value_or(0));
  if (setup.orders > 0 && setup.order_seed > 0)
    throw platforms::InputError("orders tries many seeds, and order_seed runs one; give only one of them");
  setup.marking = resolve_marking(settings, point);
  setup.building = resolve_build_options(settings, command_words(setup.command), point, setup.marking.supervision);
  if (setup.building.compute.value_or(Compute::timed) == Compute::timed && settings.is_given("host_speed"))
    setup.host_speed = host_speed_from(*settings.text("host_speed"));
  settings.leave_out({"host_speed"}, "it applies to compute timed");
  settings.take("n");
  settings.leave_out({"arithmetic", "whole_numbers", "matrix_a", "matrix_b", "matrix_c"},
                     "your program has its own matrices");
  settings.leave_out({"repetitions", "launcher"}, "it applies to engine mpi");
  return setup;
}

std::string Program::describe(const Point& point) const {
  return fmt::format("{}, p = {}", command_text(program_words(point)), point.p);
}

// It has all p ranks, and is assumed to arrange them as the algorithm beside it does, or in a square.
platforms::MachineRequest Program::machine_request(int p) const {
  if (!setup_.beside) return {.processors = p, .grid = square_or_line(p), .axes = 2};
  const platforms::MachineRequest beside = setup_.beside->machine_request(p);
  return {.processors = p,
          .grid = platforms::node_count(beside.grid) == p ? beside.grid : square_or_line(p),
          .axes = beside.axes};
}

void Program::check(const Point& point) const {
  if (setup_.building.compute) check_noise_applies(point, *setup_.building.compute);
  setup_.marking.check(point);
}

void check_noise_applies(const Point& point, Compute compute) {
  if (point.machine.noise > 0 && compute != Compute::declared && compute != Compute::counted)
    throw UnsupportedSetting("noise varies the time of flops, so it needs compute declared or counted");
}

double Program::host_speed() const {
  if (setup_.host_speed) return *setup_.host_speed;
  static const double measured = measured_host_speed();  // forked processes inherit it
  return measured;
}

void Program::prepare(const Point& point) const {
  prepared_program(program_words(point).front(), setup_.building, point.p);
  if (may_be_timed(point)) host_speed();
}

std::optional<PoolTask> Program::preparation(const Point& point) const {
  return preparation_task(program_words(point).front(), setup_.building);
}

std::string_view Program::built(const Point& point) const {
  return prepared_or_empty(program_words(point).front(), setup_.building).bytes;
}

bool Program::may_be_timed(const Point& point) const {
  return experiments::may_be_timed(program_words(point).front(), setup_.building);
}

// The constants come from the peaks that `tests/benchmarks/run --only memory` measures.
double Program::bytes_without_its_own(const Point& point) const {
  constexpr double process = 70e6, rank = 28e3, links_of_a_rank = 4e3;
  const double copy = static_cast<double>(simulator::ElfImage(built(point)).bytes_of_a_copy());
  return process + point.p * (rank + copy + (point.machine.shares_links() ? links_of_a_rank : 0));
}

HostCost Program::host_cost(const Point& point) const {
  return {.bytes = bytes_without_its_own(point),
          .work = 300.0 + point.p,
          .runs_alone = may_be_timed(point) || works_in_users_folder(point)};
}

std::vector<std::filesystem::path> Program::outputs() const {
  if (setup_.building.record_to.empty()) return {};
  return {setup_.building.record_to};
}

// Only those that a sandbox would let it read, since debugging information can name any file.
std::vector<SourceFile> Program::sources(const Point& point) const {
  const std::vector<std::string> words = program_words(point);
  // An interpreter may be given by its path, as that of a virtual environment is.
  const bool names_python = std::filesystem::path(words[0]).filename().string().starts_with("python");
  const auto script = std::ranges::find_if(words, [](const std::string& word) { return word.ends_with(".py"); });
  const bool runs_script = names_python && !language_of(words[0]) && !is_folder(words[0]) && script != words.end();
  const std::filesystem::path program = *(runs_script ? script : program_file_in(words));
  std::vector<SourceFile> files;
  if (is_folder(program))
    for (const auto& name : entries_in(program, Links::only_within)) files.push_back({program / name, name});
  else
    files.push_back({program, program.filename(), true});
  for (const auto& file : own_files(program, setup_.building.build_with)) files.push_back({file, file.filename()});
  std::set<std::filesystem::path> seen;
  std::erase_if(files, [&](const SourceFile& file) {
    const bool is_source = language_of(file.path) || is_header(file.path) || file.path.extension() == ".py";
    return !is_source || !is_file(file.path) || !seen.insert(real_path(file.path)).second;
  });
  std::map<std::string, int> uses;
  for (const SourceFile& file : files) ++uses[file.name];
  const std::filesystem::path home = is_folder(program) ? real_path(program) : real_path(program).parent_path();
  for (SourceFile& file : files)
    if (uses[file.name] > 1) file.name = real_path(file.path).lexically_proximate(home);
  return files;
}

std::vector<Fact> Program::facts(const Result& result) const {
  std::vector<Fact> facts;
  if (!result.measured.empty()) facts.push_back({"Region", result.measured});
  const char* label = "Timed parts";
  for (const auto& [name, time] : result.stretches)
    facts.push_back({std::exchange(label, ""),
                     fmt::format("{}: {}", printable(name),
                                 (result.uncounted.empty() ? "" : "at least ") + platforms::format_seconds(time))});
  const std::string compute = value_text(result.settings.at("compute"));
  if (compute == "timed")
    facts.push_back({"Computation", fmt::format("timed on this computer, whose {:.3g} Gflop/s stand for 1/t_flop; it "
                                                "varies from run to run",
                                                host_speed() / 1e9)});
  else if (result.flops)
    facts.push_back({"Computation", fmt::format("{} in all, {}", count_of(*result.flops, "flop"), compute)});
  label = "Not counted";
  for (const std::string& place : result.uncounted) facts.push_back({std::exchange(label, ""), place});
  label = "Collectives";
  for (const auto& [call, method] : *result.collectives)
    facts.push_back({std::exchange(label, ""), fmt::format("{}: {}", call, method)});
  if (setup_.marking.answer && (result.is_ok() || result.mistakes.empty()))
    facts.push_back({"Check", result.is_ok() ? "the output is as expected" : "the output is WRONG"});
  return facts;
}

}  // namespace experiments
