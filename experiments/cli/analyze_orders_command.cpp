#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "experiments/analysis/crossover.hpp"
#include "experiments/analysis/isoefficiency.hpp"
#include "experiments/analysis/rival_formula.hpp"
#include "experiments/analysis/summary.hpp"
#include "experiments/cli/command.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"

// The analyses that search for an order n.
namespace experiments {
namespace {

using platforms::format_count;
using platforms::InputError;

const Option max_n_option{"--max-n", "N", "the largest order to try [1000000]"};
const Option answer_as_json{"--json", "", "print the answer as JSON"};

/// For each algorithm, for each p.
std::vector<std::vector<ScalableProblem>> problems_to_search(const Arguments& arguments) {
  ValueLists lists = arguments.settings;
  for (const char* name : {"n", "rows", "inner", "cols", "matrix_a", "matrix_b", "matrix_c"})
    if (lists.contains(name))
      throw InputError("this analysis chooses the matrices itself; leave out {}, or bound n with --max-n", name);
  if (!lists.contains("algorithm") || !lists.contains("p"))
    throw InputError("give the algorithm with -a, and p with -p");
  const std::vector<Value> algorithms = lists.extract("algorithm").mapped(), processors = lists.extract("p").mapped();
  std::optional<double> largest;
  if (const auto text = arguments.get("--max-n"))
    largest = platforms::parse_count(*text, 1, platforms::limits::matrix_side, "--max-n");

  Given given = single_values(lists);
  for (const auto& [name, value] : given)
    if (std::holds_alternative<Expression>(value))
      throw InputError("{} is an expression, but this analysis needs a number", name);
  std::vector<std::vector<ScalableProblem>> problems;
  std::map<std::string, std::size_t> times_dropped;
  for (const Value& algorithm : algorithms) {
    problems.emplace_back();
    for (const Value& p : processors) {
      if (std::holds_alternative<Expression>(p))
        throw InputError("p is an expression, but this analysis needs a number");
      given["algorithm"] = algorithm;
      given["p"] = p;
      const Point& point = problems.back().emplace_back(given, largest).reference();
      if (point.engine->copies_blocks)
        throw InputError("this analysis simulates the built-in algorithms on the engine s4u alone");
      for (const std::string& name : point.dropped)
        if (++times_dropped[name] == algorithms.size() * processors.size())
          throw InputError("{} has no meaning for these runs; leave it out", name);
    }
  }
  return problems;
}

std::string machine_in_use(const ScalableProblem& problem) {
  const Point& point = problem.reference();
  const int idle = point.p - point.machine.ranks();
  return point.machine.describe() + (idle > 0 ? fmt::format(", {} idle", format_count(idle)) : "");
}

std::string costs_in_use(const ScalableProblem& problem) {
  const std::string heading = heading_of(problem.reference());
  return fmt::format("{} network, {}", problem.reference().machine.network_name(),
                     heading.substr(heading.rfind("t_s = ")));
}

std::string order_in_words(double n, bool is_real) {
  return is_real && n < 1e4 ? fmt::format("{:.1f}", n) : format_count(std::round(n));
}

using Rivals = std::array<const Rival*, 2>;

std::string race_in_words(const LeadChanges& race, const Rivals& rivals, bool is_real) {
  if (!race.first_leader) return "no crossover: they are equally fast throughout";
  int leader = *race.first_leader;
  if (race.crossings.empty()) return fmt::format("no crossover: {} stays faster", rivals[leader]->name());
  std::string words = fmt::format("{} is faster at first", rivals[leader]->name());
  for (const double n : race.crossings) {
    leader = 1 - leader;
    words += fmt::format("; {} overtakes it at n = {}", rivals[leader]->name(), order_in_words(n, is_real));
  }
  return words;
}

void print_crossover(const Crossover& found, const Rivals& rivals) {
  const auto described = [](const Rival* rival) {
    return printable(rival->name() + " (" +
                     (rival->algorithm() ? machine_in_use(*rival->algorithm()) : "your formula") + ")");
  };
  fmt::print("{} against {}, p = {}\n{}\n", described(rivals[0]), described(rivals[1]),
             format_count(rivals[0]->point().p), costs_in_use(*rivals[0]->algorithm()));
  Table table("ll");
  table.add({"by formula", race_in_words(found.by_formula, rivals, true)});
  table.add({"by simulation", race_in_words(found.by_simulation, rivals, false)});
  fmt::print("{}\nSearched n from {} to {}, simulating multiples of {}.\n", table.text("  "), format_count(found.from),
             format_count(found.to), format_count(found.step));
}

Json crossover_record(const Crossover& found, const Rivals& rivals) {
  const auto described = [&](const LeadChanges& race, const Json& crossings) {
    return Json{{"faster_at_first", race.first_leader ? Json(rivals[*race.first_leader]->name()) : Json()},
                {"crossings", crossings}};
  };
  const Json real = found.by_formula.crossings;
  const Json whole =
      std::vector<std::int64_t>(found.by_simulation.crossings.begin(), found.by_simulation.crossings.end());
  return {{"analytical", real.empty() ? Json() : real[0]},
          {"simulated", whole.empty() ? Json() : whole[0]},
          {"algorithms", Json::array({rivals[0]->name(), rivals[1]->name()})},
          {"p", rivals[0]->point().p},
          {"processors_used", {rivals[0]->processors_used(), rivals[1]->processors_used()}},
          {"searched",
           {{"from", std::llround(found.from)}, {"to", std::llround(found.to)}, {"step", std::llround(found.step)}}},
          {"by_formula", described(found.by_formula, real)},
          {"by_simulation", described(found.by_simulation, whole)}};
}

// Every algorithm races every later algorithm, and every formula.
int analyze_crossover(const Arguments& arguments) {
  const auto problems = problems_to_search(arguments);
  const bool has_two = problems.size() == 2 && problems[0][0].name() != problems[1][0].name();
  if (!has_two && (problems.size() != 1 || arguments.formulas.empty()))
    throw InputError("a crossover needs two different algorithms, such as -a dns,cannon, or one and a --formula");
  check_rivals_have_own_names(arguments.formulas);
  bool is_first = true;
  for (std::size_t at = 0; at < problems[0].size(); ++at) {
    std::vector<Rival> rivals;
    for (const auto& machines : problems) rivals.emplace_back(machines[at]);
    for (const UserFormula& formula : arguments.formulas) rivals.emplace_back(formula, problems[0][at].reference());
    for (std::size_t one = 0; one < problems.size(); ++one)
      for (std::size_t other = one + 1; other < rivals.size(); ++other) {
        const Rivals pair{&rivals[one], &rivals[other]};
        const Crossover found = find_crossover(*pair[0], *pair[1]);
        if (arguments.has("--json")) {
          fmt::print("{}\n", json_line(crossover_record(found, pair)));
        } else {
          if (!std::exchange(is_first, false)) fmt::print("\n");
          print_crossover(found, pair);
        }
        std::fflush(stdout);
      }
  }
  return 0;
}

double target_efficiency(const std::string& text) {
  const std::string_view plain = platforms::trim(text);
  const bool percent = plain.ends_with('%');
  const double number =
      platforms::to_number(platforms::trim(plain.substr(0, plain.size() - (percent ? 1 : 0)))).value_or(0);
  const double target = percent ? number / 100 : number;
  if (target <= 0 || target >= 1)
    throw InputError("--efficiency is {}, but must be above 0 and below 1, such as 0.8 or 80%",
                     platforms::in_quotes(text));
  return target;
}

Json isoefficiency_record(const Isoefficiency& found, const std::vector<ScalableProblem>& machines, double target) {
  Json points = Json::array();
  for (std::size_t at = 0; at < machines.size(); ++at) {
    const auto& [analytical, simulated, efficiency] = found.orders[at];
    points.push_back({{"p", machines[at].reference().p},
                      {"processors_used", machines[at].reference().machine.ranks()},
                      {"searched_to", std::llround(machines[at].largest())},
                      {"analytical", number_or_null(analytical)},
                      {"simulated", simulated ? count_as_json(*simulated) : Json()},
                      {"efficiency", efficiency}});
  }
  return {{"algorithm", machines[0].name()},
          {"efficiency", target},
          {"points", points},
          {"exponent",
           {{"analytical", number_or_null(found.analytical_exponent)},
            {"simulated", number_or_null(found.simulated_exponent)}}}};
}

void print_isoefficiency(const Isoefficiency& found, const std::vector<ScalableProblem>& machines, double target) {
  const auto percent = [](double share) { return fmt::format("{:.4g}%", 100 * share); };
  fmt::print("{}: the least n with an efficiency of {}\n{}\n", machines[0].name(), percent(target),
             costs_in_use(machines[0]));
  Table table("rlrrr");
  table.add({"p", "machine", "by formula", "by simulation", "efficiency"});
  std::string unreachable;
  for (std::size_t at = 0; at < machines.size(); ++at) {
    const Point& point = machines[at].reference();
    const auto& [analytical, simulated, efficiency] = found.orders[at];
    table.add({format_count(point.p), machine_in_use(machines[at]),
               analytical ? order_in_words(*analytical, true) : "none", simulated ? format_count(*simulated) : "none",
               simulated ? percent(efficiency) : ""});
    if (!simulated)
      unreachable += fmt::format("At p = {} the target is out of reach: n = {} gives only {}{}.\n",
                                 format_count(point.p), format_count(machines[at].largest()), percent(efficiency),
                                 point.machine.ranks() < point.p ? ", since idle processors count" : "");
  }
  const auto power = [](std::optional<double> x) { return x ? fmt::format("p^{:.2f}", *x) : "an unknown power"; };
  fmt::print("{}\n{}", table.text("  "), unreachable);
  if (!found.analytical_exponent && !found.simulated_exponent)
    fmt::print("A growth exponent needs two values of p above 1 that reach the target.\n");
  else
    fmt::print("The work n³ grows like {} by formula, and like {} by simulation.\n", power(found.analytical_exponent),
               power(found.simulated_exponent));
}

int analyze_isoefficiency(const Arguments& arguments) {
  if (!arguments.formulas.empty()) throw InputError("this analysis uses the formula exact; leave out --formula");
  const double target = target_efficiency(arguments.get("--efficiency").value_or("0.5"));
  const auto problems = problems_to_search(arguments);
  for (const std::vector<ScalableProblem>& machines : problems) {
    const Isoefficiency found = find_isoefficiency(machines, target);
    if (arguments.has("--json")) {
      fmt::print("{}\n", json_line(isoefficiency_record(found, machines, target)));
    } else {
      if (&machines != problems.data()) fmt::print("\n");
      print_isoefficiency(found, machines, target);
    }
    std::fflush(stdout);
  }
  return 0;
}

}  // namespace

extern const Command crossover_command{
    .name = "analyze crossover",
    .summary = "Find the n at which one algorithm overtakes another, or your formula",
    .example = "meshmul analyze crossover -a dns,cannon -p 64",
    .options = {max_n_option, answer_as_json},
    .run = analyze_crossover,
};

extern const Command isoefficiency_command{
    .name = "analyze isoefficiency",
    .summary = "Find the n that holds an efficiency as p grows",
    .example = "meshmul analyze isoefficiency -a cannon -p 16,64,256 --efficiency 80%",
    .options = {{"--efficiency", "E", "the target, such as 0.8 or 80% [0.5]"}, max_n_option, answer_as_json},
    .run = analyze_isoefficiency,
};

}  // namespace experiments
