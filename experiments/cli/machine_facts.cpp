#include "experiments/cli/machine_facts.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "experiments/running/machines.hpp"
#include "experiments/system/child.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

using platforms::format_bytes;
using platforms::format_count;
using platforms::format_seconds;

// A SimGrid platform tells its routes only pair by pair.
std::optional<double> longest_platform_route(MachineSetup setup) {
  constexpr std::size_t most_hosts_asked = 1024;
  if (setup.simgrid->hosts.size() > most_hosts_asked) return std::nullopt;
  const auto hosts = static_cast<int>(setup.simgrid->hosts.size());
  setup.grid = {hosts};
  setup.mapping = "linear";
  setup.ranks_per_node = 1;
  try {
    return std::stod(in_child([&] {
      const auto machine = load_machine(setup);
      int longest = 0;
      for (int from = 0; from < hosts; ++from)
        for (int to = 0; to < hosts; ++to)
          if (from != to) longest = std::max(longest, machine->route_cost(from, to, 0).hops);
      return std::to_string(longest);
    }));
  } catch (const platforms::UnsupportedSetting&) {
    return std::nullopt;  // some pair has no route
  }
}

struct ShownSetting {
  const char* name;
  double value;
  std::string (*format)(double);
  /// Whether the machine has it, and whether it is worth a line too.
  bool applies = true, is_notable = true;
  const char* meaning = "";
};

std::vector<ShownSetting> shown_settings(const MachineSetup& setup) {
  const platforms::Costs& costs = setup.costs;
  const auto seconds = [](double time) { return format_seconds(time); };
  const bool is_regular = setup.topology.has_value(), shares_nodes = setup.ranks_per_node > 1;
  return {
      {"t_s", costs.t_s, seconds},
      {"t_w", costs.t_w, seconds},
      {"t_h", costs.t_h, seconds},
      {"t_flop", costs.t_flop, seconds},
      {"ranks_per_node", static_cast<double>(setup.ranks_per_node), format_count, true, shares_nodes},
      {"node_t_s", costs.node_t_s, seconds, is_regular && shares_nodes, true, "within a node"},
      {"node_t_w", costs.node_t_w, seconds, is_regular && shares_nodes, true, "within a node"},
      {"memory_t_w", costs.memory_t_w, seconds, is_regular, costs.memory_t_w > 0, "shared by a node's ranks"},
      {"link_t_w", costs.link_t_w.value_or(0), seconds, costs.link_t_w.has_value(), true,
       "shared by a link's messages"},
      {"o", costs.o, seconds, true, costs.o > 0, "holds the sender of an eager message"},
      {"g", costs.g, seconds, true, costs.g > 0, "between the messages of a node"},
      {"oversubscription", is_regular ? setup.topology->oversubscription() : 1, format_count,
       is_regular && setup.topology->name() == "fat-tree", true, "nodes of a leaf for each uplink"},
      {"word_bytes", costs.word_bytes, format_count, true, costs.word_bytes != platforms::bytes_per_word},
      {"eager_bytes", costs.eager_bytes, format_count, true, costs.eager_bytes > 0,
       "sent without waiting for the receive"},
  };
}

std::string calls_in_words(const platforms::CallLimits& limits) {
  std::vector<std::string> words;
  if (std::isfinite(limits.bytes)) words.push_back(format_bytes(limits.bytes));
  if (std::isfinite(limits.total_bytes)) words.push_back(format_bytes(limits.total_bytes) + " in all");
  if (std::isfinite(limits.ranks)) words.push_back(count_of(limits.ranks, "rank"));
  return words.empty() ? "for all the rest" : "for up to " + listed_in_words(words);
}

// Laid out as the algorithm's grid, or else as the machine is, and cut to what fits a screen.
std::string rank_table(const MachineFacts& facts) {
  const MachineSetup& setup = facts.setup;
  const bool as_machine = setup.topology && setup.topology->shape().size() > 1 && setup.topology->shape().back() > 2;
  const int row_length = setup.grid.size() > 1 ? setup.grid.back() : as_machine ? setup.topology->shape().back() : 8;
  constexpr int most_rows = 16;
  const int columns = std::min(row_length, setup.topology ? 16 : 4),
            shown = std::min(setup.ranks(), most_rows * columns);
  Table table("r" + std::string(columns, setup.topology ? 'r' : 'l'));
  for (int first = 0; first < shown; first += columns) {
    const int last = std::min(first + columns, shown) - 1;
    std::vector<std::string> row{first == last ? fmt::format("{}:", first) : fmt::format("{}-{}:", first, last)};
    for (int rank = first; rank <= last; ++rank) {
      const platforms::Node node = facts.node_of_rank[rank];
      row.push_back(setup.topology ? std::to_string(node) : printable(setup.simgrid->hosts[node].name));
    }
    table.add(row);
  }
  if (shown == setup.ranks()) return table.text("  ");
  return fmt::format("{}  and {} more, which --json lists\n", table.text("  "), format_count(setup.ranks() - shown));
}

Json tables_as_json(const MachineSetup& setup) {
  Json tables = Json::object();
  for (const auto& [name, table] : setup.tables.of_messages())
    for (const auto& [bytes, time] : table->rows())
      tables[name].push_back({{"bytes", count_as_json(bytes)}, {"time", time}});
  for (const auto& [rows, inner, cols, time] : setup.tables.products.rows())
    tables["products"].push_back({{"rows", count_as_json(rows)},
                                  {"inner", count_as_json(inner)},
                                  {"cols", count_as_json(cols)},
                                  {"time", time}});
  return tables;
}

}  // namespace

MachineFacts facts_of(const MachineSetup& setup) {
  MachineFacts facts{.setup = setup, .node_of_rank = setup.nodes()};
  if (!setup.topology) {
    facts.nodes = static_cast<double>(setup.simgrid->hosts.size());
    facts.links = static_cast<double>(setup.simgrid->links);
    facts.diameter = longest_platform_route(setup);
    return facts;
  }
  const platforms::Wiring& wiring = setup.topology->wiring();
  facts.nodes = setup.topology->nodes();
  facts.links = static_cast<double>(wiring.cables());
  facts.diameter = wiring.diameter();
  facts.bisection_width = wiring.bisection_width();
  return facts;
}

void print_as_text(const MachineFacts& facts) {
  const MachineSetup& setup = facts.setup;
  Table table("lrl");
  const auto add_count = [&](const char* label, std::optional<double> count, const char* meaning) {
    table.add({label, count ? format_count(*count) : "not known", count ? meaning : ""});
  };
  add_count("nodes", facts.nodes, "");
  add_count("links", facts.links,
            setup.topology ? "cables, each with a channel in either direction" : "as SimGrid counts them");
  add_count("diameter", facts.diameter, "links on the longest route");
  add_count("bisection width", facts.bisection_width, "cables to cut to halve the machine");
  for (const ShownSetting& shown : shown_settings(setup))
    if (shown.applies && shown.is_notable) table.add({shown.name, shown.format(shown.value), shown.meaning});
  for (const auto& [node, t_flop] : setup.slow.t_flop)
    table.add({"t_flop", format_seconds(t_flop), fmt::format("on node {}", node)});
  for (const auto& [link, t_w] : setup.slow.t_w)
    if (link.from < link.to)
      table.add({"t_w", format_seconds(t_w),
                 fmt::format("between {} and {}", platforms::node_name(link.from), platforms::node_name(link.to))});
  for (const auto& [name, messages] : setup.tables.of_messages())
    if (const auto& rows = messages->rows(); !rows.empty())
      table.add({name, std::to_string(rows.size()),
                 fmt::format("measured sizes, from {} to {}", format_bytes(rows.begin()->first),
                             format_bytes(rows.rbegin()->first))});
  if (!setup.tables.products.empty())
    table.add({"products", std::to_string(setup.tables.products.rows().size()), "measured sizes"});
  for (const auto& [collective, method, limits] : setup.methods)
    table.add({printable(collective), printable(method), calls_in_words(limits)});
  fmt::print("{}\n\n{}\nThe node of each rank (mapping {}):\n{}", printable(setup.describe()), table.text("  "),
             printable(setup.mapping), rank_table(facts));
}

void print_as_json(const MachineFacts& facts) {
  const MachineSetup& setup = facts.setup;
  const auto count = [](std::optional<double> number) { return number ? count_as_json(*number) : Json(); };
  const auto end = [](platforms::Node node) { return node < 0 ? Json(platforms::node_name(node)) : Json(node); };
  Json json{{"topology", setup.topology ? Json(setup.topology->name()) : Json()},
            {"shape", setup.topology ? Json(platforms::format_shape(setup.topology->shape())) : Json()},
            {"nodes", count(facts.nodes)},
            {"links", count(facts.links)},
            {"diameter", count(facts.diameter)},
            {"bisection_width", count(facts.bisection_width)}};
  for (const ShownSetting& shown : shown_settings(setup))
    json[shown.name] = !shown.applies ? Json() : shown.format == format_count ? count(shown.value) : Json(shown.value);
  json["slow_nodes"] = json["slow_links"] = Json::array();
  for (const auto& [node, t_flop] : setup.slow.t_flop) json["slow_nodes"].push_back({{"id", node}, {"t_flop", t_flop}});
  for (const auto& [link, t_w] : setup.slow.t_w)
    if (link.from < link.to)
      json["slow_links"].push_back({{"from", end(link.from)}, {"to", end(link.to)}, {"t_w", t_w}});
  json["tables"] = tables_as_json(setup);
  json["collectives"] = Json::array();
  for (const auto& [collective, method, limits] : setup.methods) {
    Json& rule = json["collectives"].emplace_back(Json{{"collective", collective}, {"method", method}});
    for (const auto& [name, limit] : platforms::call_limit_names)
      if (std::isfinite(limits.*limit)) rule[name] = count_as_json(limits.*limit);
  }
  json["mapping"] = setup.mapping;
  json["grid"] = platforms::format_shape(setup.grid);

  // Millions of ranks would take hundreds of megabytes as one document, so they follow it one by one.
  std::string head = json_line(json);
  head.back() = ',';
  fmt::print("{}\"ranks\":[", head);
  const char* comma = "";
  for (const platforms::Node node : facts.node_of_rank)
    fmt::print("{}{}", std::exchange(comma, ","),
               setup.topology ? std::to_string(node) : json_line(setup.simgrid->hosts[node].name));
  fmt::print("]}}\n");
}

}  // namespace experiments
