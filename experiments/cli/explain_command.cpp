#include <fmt/core.h>

#include "experiments/analysis/explanation.hpp"
#include "experiments/analysis/sentences.hpp"
#include "experiments/cli/command.hpp"
#include "experiments/output/summary.hpp"
#include "experiments/output/terminal.hpp"

namespace experiments {
namespace {

using platforms::format_seconds;

std::string gap_table(const Record& record) {
  const Record& formula = record["explanation"]["formula"];
  const std::string note = formula["note"];
  Table table("lrl");
  table.add({printable(formula["name"].get<std::string>()), format_seconds(formula["time"]),
             printable(formula["text"].get<std::string>()) + (note.empty() ? "" : "  (" + note + ")")});
  for (const Record& term : record["gap"]["terms"]) {
    const double time = term["time"];
    table.add({(time < 0 ? "- " : "+ ") + term["cause"].get<std::string>(),
               time == 0 ? "0" : format_seconds(std::abs(time))});
  }
  table.add({"= simulated", format_seconds(record["time"])});
  return table.text("  ");
}

std::string coefficient_table(const Record& explanation) {
  Table table("lrr");
  table.add({"coefficient of", "formula", "critical path"});
  for (const Record& row : explanation["coefficients"])
    table.add({row["cost"], format_coefficient(row["formula"]), format_coefficient(row["path"])});
  return table.text("  ");
}

std::string place_tables(const Record& explanation) {
  Table phases("lrrr"), links("llrr");
  phases.add({"phase", "idealised", "simulated", "contention"});
  for (const Record& phase : explanation["phases"])
    phases.add({phase["name"], format_seconds(phase["baseline"]), format_seconds(phase["time"]),
                phase["contention"] == 0 ? "0" : format_seconds(phase["contention"])});
  if (explanation["links"].empty()) return phases.text("  ");
  links.add({"link", "phase", "messages", "time lost"});
  for (const Record& link : explanation["links"])
    links.add({printable(link["name"].get<std::string>()), link["phase"], link["messages"].dump(),
               format_seconds(link["time"])});
  return phases.text("  ") + "\n" + links.text("  ");
}

int explain_run(const Arguments& arguments) {
  const Point point = resolve(single_values(arguments.settings), arguments.formulas, Unused::refuse);
  const Record record = explain(point, arguments.get("--against"));
  if (arguments.has("--json") || !record.contains("explanation"))
    return print_result(point, record, arguments.has("--json"));

  for (const Record& notice : record["notices"]) print_notice(notice.get<std::string>());
  const Record& explanation = record["explanation"];
  fmt::print("{}\n", heading_of(point));
  for (const Record& sentence : explanation["sentences"]) fmt::print("{}\n", printable(sentence.get<std::string>()));
  fmt::print("\n{}\n{}\n{}", gap_table(record), coefficient_table(explanation), place_tables(explanation));
  return 0;
}

}  // namespace

extern const Command explain_command{
    .name = "explain",
    .summary = "Say why the simulated time is not what a formula says",
    .example = "meshmul explain -a cannon -n 128 -p 64",
    .options = {{"--against", "FORMULA", "a formula's name or text [grama, else gergel, else exact]"},
                {"--json", "", "print the record, with the gap and its explanation"}},
    .run = explain_run,
};

}  // namespace experiments
