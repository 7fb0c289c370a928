#include <nlohmann/json.hpp>

#include "experiments/analysis/explanation.hpp"
#include "experiments/analysis/summary.hpp"
#include "experiments/cli/options.hpp"
#include "experiments/running/record.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/resolve.hpp"

namespace experiments {
namespace {

using platforms::format_seconds;

std::string time_or_zero(double time) { return time == 0 ? "0" : format_seconds(time); }

std::string gap_table(const Explanation& explanation, double time) {
  const Gap& gap = *explanation.gap;
  const algorithms::Formula& formula = gap.formula;
  Table table("lrl");
  table.add({formula.name, format_seconds(gap.coefficients.time),
             formula.text + (formula.note.empty() ? "" : "  (" + formula.note + ")")});
  const auto add = [&](std::string_view cause, double term) {
    table.add({fmt::format("{} {}", term < 0 ? '-' : '+', cause), time_or_zero(std::abs(term))});
  };
  for (std::size_t cause = 0; cause < static_cast<std::size_t>(Cause::other); ++cause)
    add(cause_names[cause], gap.terms[cause]);
  for (const DeviationLoss& loss : explanation.account.deviations)
    if (loss.cause != platforms::Deviation::route) add(deviation_in_words(loss.cause, loss.time), loss.time);
  table.add({"= simulated", format_seconds(time)});
  return table.text("  ");
}

std::string coefficient_table(const Gap& gap, const simulator::PathTerms& path) {
  Table table("lrr");
  table.add({"coefficient of", "formula", "critical path"});
  for (std::size_t kind = 0; kind < cost_kinds.size(); ++kind)
    table.add({cost_kinds[kind].name, format_coefficient(gap.coefficients.of[kind]),
               format_coefficient(path.*cost_kinds[kind].counted)});
  return table.text("  ");
}

// Each row adds up. A column of zeros is left out.
std::string phase_table(const Explanation& explanation) {
  const auto& deviations = explanation.account.deviations;
  const std::string others(deviations.size() == 1 ? deviation_in_words(deviations[0].cause, deviations[0].time)
                                                  : "the machine's parts");
  std::vector<std::pair<std::string, double ExplainedPhase::*>> columns{{"idealised", &ExplainedPhase::baseline},
                                                                        {"+ schedule", &ExplainedPhase::schedule},
                                                                        {"+ contention", &ExplainedPhase::contention},
                                                                        {"+ " + others, &ExplainedPhase::other},
                                                                        {"= simulated", &ExplainedPhase::time}};
  std::erase_if(columns, [&](const auto& column) {
    return std::ranges::count(explanation.phases, 0.0, column.second) == std::ssize(explanation.phases);
  });
  Table table("l" + std::string(columns.size(), 'r'));
  std::vector<std::string> row{"phase"};
  for (const auto& [heading, member] : columns) row.push_back(heading);
  table.add(row);
  for (const ExplainedPhase& phase : explanation.phases) {
    row = {phase.name};
    for (const auto& [heading, member] : columns) row.push_back(time_or_zero(phase.*member));
    table.add(row);
  }
  return table.text("  ");
}

std::string link_table(const std::vector<LinkLoss>& links) {
  Table table("llrr");
  table.add({"link", "phase", "messages", "time lost"});
  for (const LinkLoss& link : links)
    table.add({link.name, link.phase, std::to_string(link.messages), format_seconds(link.time)});
  return table.text("  ");
}

int explain_run(const Arguments& arguments) {
  Point point = resolve(single_values(arguments.settings), arguments.formulas, Unused::refuse);
  point.timeout = timeout_seconds(arguments);
  const auto [result, explanation] = explain(point, arguments.get("--against"));
  if (!explanation) return print_result(point, result, arguments.has("--json"));

  for (const std::string& notice : result.notices) print_notice(notice);
  if (arguments.has("--json")) {
    Json record = record_of(result);
    add_explanation(record, *explanation, result);
    fmt::print("{}\n", json_line(record));
    return 0;
  }
  fmt::print("{}\n", heading_of(point));
  for (const std::string& sentence : explanation->sentences) fmt::print("{}\n", printable(sentence));
  if (explanation->gap)
    fmt::print("\n{}\n{}\n{}", gap_table(*explanation, *result.time),
               symbol_legend(point, {explanation->gap->formula.text}),
               coefficient_table(*explanation->gap, *result.path));
  if (result.uncounted.empty()) fmt::print("\n{}", phase_table(*explanation));
  if (!explanation->account.links.empty()) fmt::print("\n{}", link_table(explanation->account.links));
  return 0;
}

}  // namespace

extern const Command explain_command{
    .name = "explain",
    .summary = "Say why the simulated time is not what a formula says",
    .example = "meshmul explain -a cannon -n 128 -p 64",
    .options = {{"--against", "FORMULA", "a formula's name or text [grama, else gergel, else exact]"},
                {"--json", "", "print the record, with the gap and its explanation"},
                {"--timeout", "SECONDS", "stop a run that takes longer than this on the host"}},
    .run = explain_run,
};

}  // namespace experiments
