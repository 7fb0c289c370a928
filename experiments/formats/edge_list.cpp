#include "experiments/formats/edge_list.hpp"

#include <algorithm>
#include <array>

#include "experiments/formats/edge_collector.hpp"
#include "platforms/base/names.hpp"
#include "platforms/base/text.hpp"

namespace formats {
namespace {

using platforms::in_quotes;

// Words such as `start` or `u` could be vertices too, so they count only in a line that is known to be the header.
HeadedTable edge_table(const DataFile& file, const Headings& headings, bool is_headed) {
  Column from{{"from", "source", "src", "from_id", "source_id", "from_node", "start_node"}, true},
      to{{"to", "target", "dst", "dest", "destination", "to_id", "target_id", "to_node", "end_node"}, true};
  if (is_headed) from.names.insert(from.names.end(), {"start", "origin", "u", "von"});
  if (is_headed) to.names.insert(to.names.end(), {"end", "v", "nach"});
  return {file, {from, to, {{"weight", "w", "cost", "length", "distance", "km", "miles"}}, {{"type"}}}, headings};
}

// The counts above the edges are `k`, `vertices edges`, or those two on a line each.
Index rows_of_counts(const NumberTable& table) {
  if (!table.starts_with_data() && table.rows() > 2 && table.width(0) == 1 && table.width(1) == 1) return 2;
  return table.first_row_stands_apart() ? 1 : 0;
}

// Above edges without weights, `vertices edges` looks like one more edge.
bool counts_look_like_an_edge(const NumberTable& table) {
  const auto top = table[0];
  if (table.starts_with_data() || top.size() != 2 || top[1] != static_cast<double>(table.rows() - 1) ||
      table.rows() < 2)
    return false;
  double lowest = top[0], highest = 0;
  for (Index row = 1; row < table.rows(); ++row) {
    lowest = std::min(lowest, std::ranges::min(table[row]));
    highest = std::max(highest, std::ranges::max(table[row]));
  }
  return highest <= top[0] && highest - lowest < top[0];
}

void add_edges(HeadedTable& table, const DataFile& file, EdgeCollector& graph) {
  bool has_directions = false;
  while (table.next()) {
    table.check_absent("weight");
    // A column `type` may also be of kinds of road. But it is of directions in every row or in none.
    constexpr auto directions = std::to_array<std::string_view>({"directed", "undirected", "mutual"});
    const auto direction = platforms::find_name(table.cell_if_any("type"), directions);
    if (graph.edges() == 0) has_directions = direction.has_value();
    if (direction.has_value() != has_directions)
      throw file.error(table.line(), "the column type must say Directed or Undirected in every row, or in none");
    graph.add_edge(table.line(), table.cell("from"), table.cell("to"), table.has("weight") ? table.number("weight") : 1,
                   direction > 0);
  }
  if (graph.edges() == 0) throw file.error(table.header_line(), "no edge follows the header");
}

// Counts and titles may stand above the list, but an edge with a typing mistake must not pass for a title.
Graph with_lines_above(int first_line, const HeadedTable& table, const DataFile& file, EdgeCollector graph) {
  for (CellReader reader(file, table.separator()); reader.next() && reader.line() < first_line;) {
    const Cells cells = reader.cells();
    const std::string text = blanked(reader.text(), ",;\""), shown = in_quotes(platforms::trim(reader.text()));
    const auto words = platforms::words_of(text);
    std::vector<double> counts;
    for (const std::string_view word : words)
      if (const auto count = platforms::to_number(word)) counts.push_back(*count);
    if (counts.size() == words.size() && (counts.size() == 1 || counts.size() == 2))
      graph.apply_counts(reader.line(), counts);
    else if (counts.size() == words.size() || (cells.size() > 1 && resembles_number(cells[0])) ||
             (cells.size() > 1 && graph.has_vertex(cells[0]) && graph.has_vertex(cells[1])))
      throw file.error(reader.line(), "{} is no edge; correct it, or start the line with # if it is a remark", shown);
    else
      graph.note(reader.line(), fmt::format("skipped {} as a title", shown));
  }
  return std::move(graph).into_graph();
}

bool is_name(std::string_view cell) {
  return !cell.empty() && !resembles_number(cell) && cell.find_first_of("[]{}\"") == std::string_view::npos;
}

bool is_named_edge(Cells cells) {
  return (cells.size() == 2 || (cells.size() == 3 && resembles_number(cells[2]))) && is_name(cells[0]) &&
         is_name(cells[1]);
}

Graph read_named_edges(const DataFile& file, Separator separator, std::size_t width) {
  CellReader first(file, separator);
  while (first.next() && (first.cells().size() != width || !is_named_edge(first.cells()))) {
  }
  const DataFile headed = first.under_header(width == 3 ? "from to weight" : "from to");
  HeadedTable table = edge_table(headed, {}, false);
  EdgeCollector graph(file);
  add_edges(table, file, graph);
  if (graph.edges() > 1 && graph.first_edge_stands_alone())
    throw file.error(first.line(), "{} could be an edge or a title; start the list with the header from, to{}",
                     in_quotes(platforms::trim(first.text())), width == 3 ? ", weight" : "");
  return with_lines_above(first.line(), table, file, std::move(graph));
}

}  // namespace

EdgeHeader find_edge_header(const DataFile& file) {
  HeadedTable table = edge_table(file, {}, false);
  if (table.has("from") && table.has("to")) return EdgeHeader::of_edges;
  if (!table.heads_numbers()) return EdgeHeader::none;
  // A row of a matrix has one label at most.
  return table.next() && std::ranges::count_if(table.cells(), is_name) > 1 ? EdgeHeader::of_edges
                                                                           : EdgeHeader::of_either;
}

Graph read_headed_edge_list(const DataFile& file, const Headings& headings) {
  HeadedTable table = edge_table(file, headings, true);
  table.check_header();
  EdgeCollector graph(file);
  if (!table.has("weight") && table.headings().size() > 2)
    graph.note(table.header_line(), "no column is named weight, so every edge weighs 1");
  add_edges(table, file, graph);
  return with_lines_above(table.header_line(), table, file, std::move(graph));
}

std::optional<Graph> read_named_edge_list(const DataFile& file) {
  for (const Separator separator : {Separator::tab, Separator::semicolon, Separator::comma, Separator::blanks}) {
    // A list of numbers is not taken for one of names because a remark follows it.
    Index majority = 0;
    std::size_t last_width = 0;
    for (CellReader reader(file, separator); reader.next(); majority += last_width > 0 ? 1 : -1)
      last_width = is_named_edge(reader.cells()) ? reader.cells().size() : 0;
    if (last_width > 0 && majority >= 0) return read_named_edges(file, separator, last_width);
  }
  return std::nullopt;
}

std::optional<Graph> read_dimacs(const DataFile& file) {
  CellReader reader(file, Separator::blanks);
  const auto next = [&] {
    while (reader.next())
      if (reader.cells()[0] != "c") return true;
    return false;
  };
  if (!next() || reader.cells().size() != 4 || reader.cells()[0] != "p" || resembles_number(reader.cells()[1]) ||
      !cell_number(reader.cells()[2]))
    return std::nullopt;
  NumberReader numbers(file, Separator::blanks, Infinity::allowed);
  const int problem = reader.line();
  const double vertices = numbers.read(reader.cells()[2], problem), edges = numbers.read(reader.cells()[3], problem);
  EdgeCollector graph(file);
  while (next()) {
    const Cells cells = reader.cells();
    const int line = reader.line();
    if ((cells[0] != "a" && cells[0] != "e") || cells.size() < 3 || cells.size() > 4)
      throw file.error(line, "expected 'a from to weight' or 'e from to', and found {}", in_quotes(reader.text()));
    graph.add_edge(line, numbers.read(cells[1], line), numbers.read(cells[2], line),
                   cells.size() == 4 ? numbers.read(cells[3], line) : 1, cells[0] == "e");
  }
  numbers.check_decimal_marks();
  graph.apply_counts(problem, std::array{vertices, edges});
  return std::move(graph).into_graph();
}

Graph read_edge_list(const NumberTable& table) {
  Index first = rows_of_counts(table);
  const Index width = table.width(first);
  table.check_block(first, table.rows(), width);
  if (width < 2 || width > 3)
    throw table.file().error(table.line(first), "an edge is 'from to' or 'from to weight', and the row has {} number{}",
                             width, width == 1 ? "" : "s");
  // A header may hide in a comment, but a mere remark may have three words too.
  const DataFile bare(table.file().name, 1, blanked(std::string_view(table.file().text).substr(0, 8192), "#%"));
  if (const HeadedTable top = edge_table(bare, {}, true);
      width == 3 && top.heads_numbers() && top.name_at(0) != "from" &&
      (top.has("from") || (top.name_at(2) != "weight" && (top.has("weight") || top.separator() != Separator::blanks))))
    throw bare.error(top.header_line(),
                     "this comment does not say from, to, weight; if it is the header, remove its #");
  EdgeCollector graph(table.file());
  if (first == 0 && counts_look_like_an_edge(table)) {
    first = 1;
    graph.note(table.line(0),
               "read as the numbers of vertices and edges; if it is an edge, put the header 'from to' above it");
  }
  for (Index row = first; row < table.rows(); ++row)
    graph.add_edge(table.line(row), table[row][0], table[row][1], width == 3 ? table[row][2] : 1);
  if (first == 1) graph.apply_counts(table.line(0), table[0]);
  if (first == 2) graph.apply_counts(table.line(0), std::array{table[0][0], table[1][0]});
  return std::move(graph).into_graph();
}

}  // namespace formats
