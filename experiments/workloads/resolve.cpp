#include "experiments/workloads/resolve.hpp"

#include <fmt/ranges.h>

#include "algorithms/methods/all.hpp"
#include "experiments/programs/program.hpp"
#include "experiments/programs/recorded_run.hpp"
#include "experiments/running/machines.hpp"
#include "experiments/running/results.hpp"
#include "experiments/settings/given.hpp"
#include "experiments/settings/plan_of.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/workloads/multiplication.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

using platforms::SettingReader;

int processors_asked_for(SettingReader& settings, const Given& given, const PlatformFile& platform) {
  if (const auto p = settings.number("p")) return static_cast<int>(*p);
  if (settings.is_given("program"))
    if (const auto ranks = ranks_of_recording(command_words(value_text(given.at("program"))).at(0))) return *ranks;
  if (settings.is_given("grid"))
    return platforms::node_count(platforms::parse_shape(value_text(given.at("grid")), "grid"));
  if (const auto all = processors_of_machine(settings, platform)) return *all;
  throw platforms::InputError("p is missing; give the number of processors, such as -p 64");
}

std::shared_ptr<const Workload> workload_asked_for(SettingReader& settings, Point& point) {
  if (!settings.is_given("program") && !settings.is_given("algorithm")) return nullptr;
  point.engine = all_engines[*settings.choice<std::size_t>("engine")];
  if (settings.is_given("program")) {
    Program::Setup setup = resolve_program(settings, point);
    if (settings.is_given("algorithm"))
      setup.beside = std::make_shared<Multiplication>(plan_of(settings, point.p), Multiplication::Numbers{});
    return std::make_shared<Program>(std::move(setup));
  }
  for (const std::string_view group : {program_group, marking_group})
    settings.leave_out_group(group, "it applies to your own MPI program, as in meshmul mpi");
  for (const Setting& setting : all_settings())
    if (is_parameter(setting)) settings.leave_out({setting.name}, "it is a parameter, and there is no program");
  return resolve_multiplication(settings, point);
}

Point resolve_point(const Given& given, Unused unused) {
  Point point;
  point.given = given;
  const PlatformFile& platform = platform_file_of(given);
  Given values = given;
  values.insert(platform.settings.begin(), platform.settings.end());
  SettingReader settings(all_settings(), point, with_expressions_evaluated(std::move(values), point.notices), unused);

  point.p = processors_asked_for(settings, given, platform);
  settings.resolved("p", static_cast<double>(point.p));
  point.workload = workload_asked_for(settings, point);
  if (point.workload) take_serial_formula(settings);
  platforms::MachineRequest request = point.workload ? point.workload->machine_request(point.p)
                                                     : platforms::MachineRequest{point.p, square_or_line(point.p)};
  request.is_real = point.engine->is_real;
  point.machine = platforms::resolve_machine(settings, platform, request);
  const platforms::Costs& costs = point.machine.costs;
  platforms::note_cost(std::max({costs.t_s, costs.t_w, costs.t_h, costs.t_flop}));
  settings.leave_out_the_rest(point.workload ? "it applies to the built-in algorithms"
                                             : "it does not describe a machine");
  if (point.workload) point.workload->check(point);
  return point;
}

}  // namespace

Point resolve(const Given& given, const std::vector<UserFormula>& formulas, Unused unused) {
  if (!given.contains("algorithm") && !given.contains("program"))
    throw platforms::InputError("algorithm is missing; give -a with one of {}",
                                fmt::join(setting_named("algorithm").choices, ", "));
  Point point = resolve_point(given, unused);
  point.formulas = formulas;
  check_serial_formula(point);
  return point;
}

Point resolve_machine(const Given& given) {
  Given sized = given;
  if (given.contains("algorithm") && !given.contains("matrix_a"))
    sized.emplace("n", static_cast<double>(platforms::limits::matrix_side));
  return resolve_point(sized, Unused::refuse);
}

Given skipped_settings(Given given) {
  try {
    std::vector<std::string> unused_notices;
    given = with_expressions_evaluated(given, unused_notices);
  } catch (const platforms::UnsupportedSetting&) {  // NOLINT(bugprone-empty-catch)
    // An expression is the reason for skipping, so it stays as text.
  }
  if (!given.contains("algorithm")) return given;
  const algorithms::Algorithm& algorithm = algorithms::algorithm_named(value_text(given.at("algorithm")));
  std::erase_if(given, [&](const auto& entry) { return belongs_to_others(entry.first, algorithm); });
  return given;
}

Symbols model_symbols(const Given& settings) {
  if (!settings.contains("algorithm")) return {};
  if (!settings.contains("p")) throw platforms::InputError("p is missing");
  // A stored value may be damaged, or name an algorithm or a method that only another release has.
  constexpr std::array of_problem{"algorithm", "n", "rows", "inner", "cols", "p", "ports"};
  static const std::vector<Setting> of_variant = algorithms::variant_settings();
  Given checked;
  for (const auto& [name, value] : settings) {
    if (std::ranges::count(of_problem, name) + std::ranges::count(of_variant, name, &Setting::name) == 0) continue;
    const Value& parsed = checked[name] = parse_value(setting_named(name), value_text(value));
    if (std::holds_alternative<Expression>(parsed)) throw platforms::InputError("{} is not a number", name);
  }
  return Multiplication(plan_of(checked), {}).symbols();
}

}  // namespace experiments
