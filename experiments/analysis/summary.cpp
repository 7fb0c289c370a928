#include "experiments/analysis/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ranges>
#include <set>

#include "algorithms/grid/cost_terms.hpp"
#include "experiments/analysis/explanation.hpp"
#include "experiments/running/record.hpp"
#include "experiments/running/results.hpp"
#include "experiments/system/terminal.hpp"

namespace experiments {
namespace {

using platforms::format_count;
using platforms::format_seconds;

// The settings that differ from their defaults, and that the rest of the heading does not show.
std::string unusual_settings(const Point& point) {
  std::string text;
  for (const Setting& setting : all_settings()) {
    const auto found = point.settings.find(setting.name);
    if (found == point.settings.end() || setting.kind == Kind::cost || setting.name == "network" ||
        setting.name == "ranks_per_node" || setting.group == marking_group ||
        (setting.name == "engine" && point.workload->runs_once()))
      continue;
    if (setting.default_text.empty() ? setting.name != "panel"
                                     : found->second == parse_value(setting, setting.default_text))
      continue;
    text += setting.kind != Kind::yes_no
                ? fmt::format(", {} {}", setting.name, value_text(found->second))
                : fmt::format(", {}{}", std::get<bool>(found->second) ? "" : "no ", setting.name);
  }
  return text;
}

std::string formula_table(const Point& point, const Result& result) {
  Table table("lrrl");
  table.add({point.engine->is_real ? "Measured time" : "Simulated time", result.time_text(6),
             result.formulas.empty() ? "" : "off by"});
  for (const auto& [name, text, time, error] : result.formulas)
    table.add(
        {"  " + name, time ? format_seconds(*time) : "none", error ? format_difference(*error) : "",
         name == "exact" && !result.no_exact_because.empty() ? "no closed form: " + result.no_exact_because : text});
  if (result.formulas.empty()) return table.text();
  std::vector<std::string> notes;
  for (const algorithms::Formula& formula : formulas_of(point))
    if (const auto caveat = formula.note.find("; "); caveat != std::string::npos)
      notes.push_back(formula.name + " " + formula.note.substr(caveat + 2));
  return table.text() + (notes.empty() ? "" : fmt::format("  ({})\n", fmt::join(notes, "; ")));
}

std::string measured_formula(const Point& point, const Result& result) {
  const simulator::PathTerms& path = *result.path;
  std::string text = fmt::format("{}·t_s", format_count(path.startups));
  if (point.machine.costs.t_h > 0) text += fmt::format(" + {}·t_h", format_count(path.hops));
  text += fmt::format(" + {}·t_w + {}·t_flop", format_count(path.words), format_count(path.flops));
  PhaseTimes losses{{"contention", path.contention}};
  for (std::size_t cause = 0; cause < platforms::deviation_names.size(); ++cause) {
    const double time = result.deviations.seconds[cause];
    losses.emplace_back("for " + deviation_in_words(static_cast<platforms::Deviation>(cause), time), time);
  }
  for (const auto& [name, time] : losses)
    if (time != 0) text += fmt::format(" {} {} {}", time > 0 ? "+" : "−", format_seconds(std::abs(time), 4), name);
  return text;
}

std::string time_shares(const PhaseTimes& times, double total) {
  std::vector<std::string> shares;
  for (const auto& [name, time] : times)
    shares.push_back(fmt::format("{} {} ({:.0f}%)", name, format_seconds(time, 4), total > 0 ? 100 * time / total : 0));
  return fmt::format("{}", fmt::join(shares, ", "));
}

std::string mean_processor(const Result& result) {
  PhaseTimes times{{"computing", *result.compute_time}};
  if (result.idle_time) times.insert(times.end(), {{"communicating", *result.comm_time}, {"idle", *result.idle_time}});
  return time_shares(times, *result.time);
}

std::string repetitions_of(const Result& result) {
  const auto [fastest, slowest, oversubscribed] = *result.repetitions;
  return fmt::format("the median of {}, from {} to {} (a spread of {:.0f}%)",
                     value_text(result.settings.at("repetitions")), format_seconds(fastest, 4),
                     format_seconds(slowest, 4), 100 * (slowest - fastest) / *result.time);
}

std::string speedup_in_words(const Result& result) {
  if (result.speedup)
    return fmt::format("{}, an efficiency of {}%, over {} ({})", format_ratio(*result.speedup, 2),
                       format_ratio(100 * *result.efficiency, 1), printable(result.baseline),
                       format_seconds(*result.serial_time, 4));
  if (const std::string why = why_no_speedup(result); !why.empty()) return "none, since " + why;
  return fmt::format("none without a baseline; give -p 1,{}, or a serial time such as --serial '2*n^3*t_flop'",
                     value_text(result.settings.at("p")));
}

std::string measurements_table(const Point& point, const Result& result) {
  Table table("ll");
  if (result.repetitions) table.add({"Repetitions", repetitions_of(result)});
  if (result.path) table.add({"Critical path", measured_formula(point, result)});
  const bool has_shares = result.uncounted.empty();  // those of a lower bound would blame the messages
  if (has_shares && !result.phases.empty()) table.add({"Phases", time_shares(result.phases, *result.time)});
  if (has_shares && result.compute_time) table.add({"Mean processor", mean_processor(result)});
  table.add({"Speedup", speedup_in_words(result)});
  if (result.messages)
    table.add(
        {"Messages", fmt::format("{}, carrying {}", format_count(*result.messages), count_of(*result.words, "word"))});
  if (result.lower_bound && point.machine.ranks() > 1)
    table.add({"Lower bound", fmt::format("some processor must move {}; here the mean one sends {}",
                                          count_of(std::round(*result.lower_bound), "word"),
                                          format_count(std::round(*result.words / point.machine.ranks())))});
  if (result.memory_words)
    table.add({"Memory", fmt::format("at most {} words ({}) on a processor", format_count(*result.memory_words),
                                     platforms::format_bytes(point.machine.costs.word_bytes * *result.memory_words))});
  for (const Fact& fact : point.workload->facts(result)) table.add({fact.label, fact.text});
  return table.text();
}

}  // namespace

std::string heading_of(const Point& point) {
  const MachineSetup& machine = point.machine;
  const std::string network = point.engine->is_real ? "" : fmt::format(", {} network", machine.network_name());
  std::string further;
  for (const auto& [name, cost] : {std::pair{"o", machine.costs.o}, {"g", machine.costs.g}})
    if (cost > 0) further += fmt::format(", {} = {}", name, format_seconds(cost));
  return fmt::format("{}\n{}{}{}\nt_s = {}, t_w = {}, t_h = {}, t_flop = {}{}; a multiply-add counts as two flops\n",
                     printable(point.workload->describe(point)), printable(machine.describe()), network,
                     printable(unusual_settings(point)), format_seconds(machine.costs.t_s),
                     format_seconds(machine.costs.t_w), format_seconds(machine.costs.t_h),
                     format_seconds(machine.costs.t_flop), further);
}

std::string symbol_legend(const Point& point, const std::vector<std::string>& texts) {
  std::set<std::string, std::less<>> used;
  const auto add_symbols_in = [&](std::string_view text) {
    for (std::string& name : symbols_in(text, formula_symbols())) used.insert(std::move(name));
  };
  std::ranges::for_each(texts, add_symbols_in);
  for (const algorithms::Symbol& symbol : std::views::reverse(algorithms::derived_symbols()))
    if (used.contains(symbol.name) && !symbol.definition.empty()) add_symbols_in(symbol.definition);

  const Symbols values = symbols_of(point);
  Table table("ll");
  const auto add = [&](std::string_view name, std::string_view definition, std::string_view meaning) {
    const auto value = values.find(name);
    if (used.contains(name) && value != values.end())
      table.add({fmt::format("{} = {}{}{:.6g}", name, definition, definition.empty() ? "" : " = ", value->second),
                 std::string(meaning)});
  };
  for (const algorithms::Symbol& symbol : algorithms::derived_symbols())
    add(symbol.name, symbol.definition, symbol.meaning);
  // The heading has the others.
  for (const Setting& setting : all_settings())
    if (setting.kind != Kind::cost && setting.name != "n" && setting.name != "p")
      add(setting.name, "", setting.help.substr(0, setting.help.find(';')));
  return table.text("  ");
}

std::string summary_of(const Point& point, const Result& result) {
  std::vector<std::string> texts;
  for (const FormulaTime& formula : result.formulas)
    if (formula.time) texts.push_back(formula.text);
  return heading_of(point) + "\n" + formula_table(point, result) + symbol_legend(point, texts) + "\n" +
         measurements_table(point, result);
}

int print_result(const Point& point, const Result& result, bool json) {
  for (const std::string& notice : result.notices) print_notice(notice);
  if (json)
    fmt::print("{}\n", record_line(result));
  else if (result.time)
    fmt::print("{}", summary_of(point, result));
  if (result.is_ok()) return 0;
  std::fflush(stdout);
  fmt::print(stderr, "meshmul: {}\n", result.reason);
  return 1;
}

}  // namespace experiments
