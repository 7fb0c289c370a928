#include "experiments/formats/edge_list.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "experiments/formats/headed_table.hpp"
#include "platforms/base/names.hpp"
#include "platforms/base/text.hpp"

namespace formats {
namespace {

using platforms::in_quotes;

enum EdgeColumn : std::size_t { from, to, weight, type };

std::vector<Column> edge_columns() {
  return {{{"from", "source", "src"}, true},
          {{"to", "target", "dst", "dest", "destination"}, true},
          {{"weight", "w", "cost", "length", "distance", "km", "miles"}},
          {{"type"}}};
}

// Words such as `start` could be vertices too, so they count only in a line that is known to be the header.
std::optional<std::size_t> role_of(std::string_view heading) {
  std::vector<Column> columns = edge_columns();
  columns[from].names.insert(columns[from].names.end(), {"start", "origin"});
  columns[to].names.emplace_back("end");
  std::erase(columns[weight].names, "w");
  std::string words(heading);
  std::ranges::replace_if(
      words, [](char c) { return c == '_' || c == '(' || c == '['; }, ' ');
  for (const std::string_view word : platforms::words_of(words))
    for (const std::size_t role : {from, to, weight})
      if (platforms::find_name(word, columns[role].names)) return role;
  return std::nullopt;
}

/// The places of from, to and weight. A column whose heading says nothing takes the first role that is left.
std::array<std::size_t, 3> places_under(Cells header, std::size_t width) {
  constexpr std::array<std::size_t, 3> in_order{0, 1, 2};
  if (header.size() != width) return in_order;
  std::array places = in_order;
  const auto fits = [&] {
    return std::ranges::all_of(std::span(in_order).first(width),
                               [&](std::size_t role) { return role_of(header[places[role]]).value_or(role) == role; });
  };
  while (!fits() && std::next_permutation(places.begin(), places.begin() + static_cast<std::ptrdiff_t>(width))) {
  }
  return places;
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

void apply_single_count(const NumberTable& table, EdgeCollector& graph) {
  const auto count = static_cast<Index>(table[0].front());
  if (count == graph.vertices()) return;
  if (count != graph.edges())
    throw table.file().error(table.line(0),
                             "the count is {0}, but {1} edges between {2} vertices follow; if the file is whole and "
                             "some vertices have no edge, write '{0} {1}'",
                             count, graph.edges(), graph.vertices());
  graph.note(table.line(0), fmt::format("read as the number of edges; if it counts vertices, write '{0} {0}'", count));
}

// The header's reader would pass over them, and with them the vertices that have no edge.
void refuse_counts_above(const DataFile& file, int header_line) {
  for (CellReader reader(file, Separator::tab); reader.next() && reader.line() < header_line;)
    if (reader.text().find_first_not_of("0123456789 \t,;") == std::string_view::npos &&
        reader.text().find_first_of("0123456789") != std::string_view::npos)
      throw file.error(reader.line(), "numbers stand above the header of line {}; delete one of the two", header_line);
}

struct EdgeLine {
  int line;
  std::string_view text;
  std::vector<std::string_view> cells;
};

std::vector<EdgeLine> lines_of(const DataFile& file, Separator separator) {
  std::vector<EdgeLine> lines;
  for (CellReader reader(file, separator); reader.next_row_or_comment();)
    if (!reader.is_comment() || (reader.may_be_row() && reader.cells().size() > 1 && separator != Separator::blanks))
      lines.push_back({reader.line(), platforms::trim(reader.text()), reader.cells()});
  return lines;
}

bool is_named_edge(Cells cells) {
  const auto is_name = [](std::string_view cell) {
    return !resembles_number(cell) && cell.find_first_of("[]{}\"") == std::string_view::npos;
  };
  return (cells.size() == 2 || cells.size() == 3) && std::ranges::count_if(cells, is_name) >= 2;
}

Graph read_named_edges(const DataFile& file, Separator separator, std::span<const EdgeLine> lines) {
  const std::size_t width = lines.back().cells.size();
  const auto is_edge = [&](const EdgeLine& line) {
    return line.cells.size() == width &&
           (width == 2 ? !cell_number(line.cells[0])
                       : !cell_number(line.cells[1]) && std::ranges::any_of(line.cells, resembles_number));
  };
  const auto above = lines.first(std::ranges::find_if(lines.first(lines.size() - 1), is_edge) - lines.begin());
  const auto edges = lines.subspan(above.size());
  const auto at = places_under(above.empty() ? Cells() : Cells(above.back().cells), width);
  EdgeCollector graph(file);
  NumberReader numbers(file, separator, Infinity::allowed);
  for (const auto& [line, text, cells] : edges) {
    if (cells.size() != width)
      throw file.error(line, "the row has {} cells, but line {} has {}", cells.size(), lines.back().line, width);
    graph.add_edge(line, cells[at[from]], cells[at[to]], width == 3 ? numbers.read(cells[at[weight]], line) : 1);
  }
  numbers.check_decimal_marks();
  if (edges.size() > 1 && graph.first_edge_stands_alone())
    throw file.error(edges[0].line, "{} could be an edge or a title; start the list with the header from, to{}",
                     in_quotes(edges[0].text), width == 3 ? ", weight" : "");

  for (const auto& [line, text, cells] : above) {
    const auto counts = platforms::words_of(text);
    if (text.find_first_not_of("0123456789 \t") == std::string_view::npos && counts.size() <= 2)
      graph.check_counts(line, counts);
    else if (resembles_number(cells[0]) ||
             (cells.size() > 1 && graph.has_vertex(cells[0]) && graph.has_vertex(cells[1])))
      throw file.error(line, "{} is no edge; correct it, or start the line with # if it is a remark", in_quotes(text));
    else
      graph.note(line, fmt::format("skipped {} as a title or header", in_quotes(text)));
  }
  return std::move(graph).into_graph();
}

}  // namespace

std::optional<Graph> read_named_edge_list(const DataFile& file) {
  for (const Separator separator : {Separator::tab, Separator::semicolon, Separator::comma, Separator::blanks}) {
    const std::vector<EdgeLine> lines = lines_of(file, separator);
    if (lines.empty() || lines.back().cells.size() == 1) continue;
    // A list of numbers is not taken for one of names because a remark follows it.
    const auto named = std::ranges::count_if(lines, is_named_edge, &EdgeLine::cells);
    if (is_named_edge(lines.back().cells) && 2 * named > std::ssize(lines))
      return read_named_edges(file, separator, lines);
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
  if (!next() || reader.cells().size() != 4 || reader.cells()[0] != "p" || resembles_number(reader.cells()[1]))
    return std::nullopt;
  if (!cell_number(reader.cells()[2])) return std::nullopt;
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
                   cells.size() == 4 ? numbers.read(cells[3], line) : 1);
    if (cells[0] == "e") graph.let_last_go_both_ways();
  }
  numbers.check_decimal_marks();
  graph.apply_counts({problem, vertices}, {problem, edges});
  return std::move(graph).into_graph();
}

std::optional<Graph> read_headed_edge_list(const DataFile& file) {
  HeadedTable table(file, edge_columns(), {});
  if (!table.has("from") || !table.has("to")) return std::nullopt;
  table.check_header();
  refuse_counts_above(file, table.header_line());

  EdgeCollector graph(file);
  if (!table.has("weight") && table.headings().size() > 2)
    graph.note(table.header_line(), "no column is named weight, so every edge weighs 1");
  bool has_directions = false;
  while (table.next()) {
    table.check_absent("weight");
    graph.add_edge(table.line(), table.cell("from"), table.cell("to"),
                   table.has("weight") ? table.number("weight") : 1);
    // A column `type` may also be of kinds of road. But it is of directions in every row or in none.
    constexpr auto directions = std::to_array<std::string_view>({"directed", "undirected", "mutual"});
    const auto direction = platforms::find_name(table.cell_if_any("type"), directions);
    if (graph.edges() == 1) has_directions = direction.has_value();
    if (direction.has_value() != has_directions)
      throw file.error(table.line(), "the column type must say Directed or Undirected in every row, or in none");
    if (direction > 0) graph.let_last_go_both_ways();
  }
  if (graph.edges() == 0) throw file.error(table.header_line(), "no edge follows the header");
  return std::move(graph).into_graph();
}

Graph read_edge_list(const NumberTable& table) {
  Index first = rows_of_counts(table);
  const Index width = table.width(first);
  table.check_block(first, table.rows(), width);
  if (width < 2 || width > 3)
    throw table.file().error(table.line(first), "an edge is 'from to' or 'from to weight', and the row has {} number{}",
                             width, width == 1 ? "" : "s");
  EdgeCollector graph(table.file());
  if (first == 0 && counts_look_like_an_edge(table)) {
    first = 1;
    graph.note(table.line(0),
               "read as the numbers of vertices and edges; if it is an edge, put the header 'from to' above it");
  }
  const Caption* const header = table.caption_above(first);
  const auto at = places_under(header == nullptr ? Cells() : Cells(header->cells), width);
  for (Index row = first; row < table.rows(); ++row)
    graph.add_edge(table.line(row), table[row][at[from]], table[row][at[to]], width == 3 ? table[row][at[weight]] : 1);
  if (first == 1 && table.width(0) == 1)
    apply_single_count(table, graph);
  else if (first > 0)
    graph.apply_counts({table.line(0), table[0].front()}, {table.line(first - 1), table[first - 1].back()});
  Graph result = std::move(graph).into_graph();
  if (!std::ranges::is_sorted(at)) result.header_line = header->line;
  return result;
}

}  // namespace formats
