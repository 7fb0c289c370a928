#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "experiments/analysis/summary.hpp"
#include "experiments/cli/command.hpp"
#include "experiments/cli/options.hpp"
#include "experiments/formats/matrix_file.hpp"
#include "experiments/formats/numbers.hpp"
#include "experiments/graphs/shortest_paths.hpp"
#include "experiments/running/record.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::InputError;

Given graph_settings(const Arguments& arguments) {
  Given given = single_values(arguments.settings);
  for (const char* name : {"n", "rows", "inner", "cols", "whole_numbers", "matrix_a", "matrix_b", "program"})
    if (given.contains(name))
      throw InputError("{} means nothing here, since the graph is what is multiplied; leave it out", name);
  if (given.contains("matrix_c")) throw InputError("matrix_c means nothing for a graph; use --distances");
  if (given.contains("arithmetic") && given["arithmetic"] == Value(false))
    throw InputError("shortest paths need arithmetic; meshmul run --no-arithmetic gives the time of one squaring");
  return given;
}

Json vertex_as_json(const std::string& vertex) {
  const auto number = platforms::to_number(vertex);
  return number && formats::is_count(*number) ? count_as_json(*number) : Json(vertex);
}

Json graph_record(const ShortestPaths& paths, const formats::Graph& graph) {
  const Eccentricities found = eccentricities_of(graph.weights);
  Json record = record_of(paths.result);
  record["squarings"] = paths.squarings;
  record["radius"] = std::isfinite(found.radius) ? count_as_json(found.radius) : Json();
  record["diameter"] = std::isfinite(found.diameter) ? count_as_json(found.diameter) : Json();
  record["center"] = Json::array();
  for (const algorithms::Index row : found.center) record["center"].push_back(vertex_as_json(graph.vertices[row]));
  for (const std::string& vertex : graph.vertices) record["vertices"].push_back(vertex_as_json(vertex));
  return record;
}

std::string graph_summary(const ShortestPaths& paths, const formats::Graph& graph) {
  const Eccentricities found = eccentricities_of(graph.weights);
  const auto length = [&](double distance, const char* why_none) {
    return std::isfinite(distance) ? fmt::format("{:.12g}", distance) : fmt::format("infinite: {}", why_none);
  };
  constexpr std::size_t most_shown = 20;
  std::vector<std::string> center(found.center.size());
  std::ranges::transform(found.center, center.begin(),
                         [&](algorithms::Index row) { return printable(graph.vertices[row]); });
  const std::span shown(center.data(), std::min(center.size(), most_shown));
  Table table("ll");
  table.add({"Radius", length(found.radius, "no vertex reaches all others")});
  table.add({"Diameter", length(found.diameter, "some vertex does not reach all others")});
  table.add(
      {"Centre", center.empty()
                     ? "none"
                     : fmt::format("{}{}", fmt::join(shown, ", "),
                                   center.size() > most_shown ? fmt::format(", … ({} vertices)", center.size()) : "")});
  table.add({"Squarings", fmt::format("{} over (min,+); the figures below are their totals", paths.squarings)});
  return table.text() + "\n";
}

int run_graph(const Arguments& arguments) {
  Given given = graph_settings(arguments);
  const std::filesystem::path file = *arguments.get("FILE");
  const auto format =
      platforms::choose_name(arguments.get("--format").value_or("auto"), formats::graph_format_names, "format");
  const auto distances = arguments.get("--distances");
  const auto headings = given_headings(arguments, {"from", "to", "weight", "type"});
  if (!headings.empty() && static_cast<formats::GraphFormat>(format) == formats::GraphFormat::matrix)
    throw platforms::InputError("--headings names the columns of an edge list; leave out it or --format matrix");
  formats::Graph graph =
      read_graph(file, static_cast<formats::GraphFormat>(format), arguments.has("--undirected"), headings);
  given["n"] = static_cast<double>(graph.weights.rows());
  const Point point = resolve(given, arguments.formulas, Unused::refuse);
  check_has_shortest_paths(graph, file);

  const ShortestPaths paths = find_shortest_paths(point, graph);
  const bool json = arguments.has("--json");
  if (!paths.result.is_ok()) return print_result(point, paths.result, json);

  if (distances) write_whole_file(*distances, [&](std::ostream& out) { formats::write_matrix(out, graph.weights); });
  for (const std::string& notice : paths.result.notices) print_notice(notice);
  fmt::print("{}", json ? json_line(graph_record(paths, graph)) + "\n"
                        : graph_summary(paths, graph) + summary_of(point, paths.result));
  return 0;
}

}  // namespace

extern const Command graph_command{
    .name = "graph",
    .summary = "Find all shortest paths by repeated squaring over (min,+)",
    .example = "meshmul graph roads.csv -a fox -p 4 --distances distances.csv",
    .options = {{"FILE", "", "an adjacency matrix, an edge list, or a DIMACS or Matrix Market file", Use::reads, true},
                {"--format", "NAME", "how to read FILE: auto, matrix, edges [auto]"},
                headings_option,
                {"--undirected", "", "let every edge go both ways"},
                {"--distances", "FILE", "write the distances as CSV, with inf for no path", Use::writes},
                {"--json", "", "print the record"}},
    .run = run_graph,
};

}  // namespace experiments
