#include <algorithm>
#include <limits>
#include <map>

#include "experiments/formats/edge_list.hpp"
#include "experiments/formats/numbers.hpp"
#include "platforms/base/text.hpp"

namespace formats {
namespace {

Graph numbered_graph(Matrix weights, Index lowest) {
  std::vector<std::string> vertices(weights.rows());
  for (std::string& vertex : vertices) vertex = std::to_string(lowest++);
  return {std::move(weights), std::move(vertices)};
}

// Between single blanks, a title may happen to have as many words as there are columns.
Cells column_names(const NumberTable& table, Index first) {
  const Caption* const above = table.caption_above(first);
  const auto order = static_cast<std::size_t>(table.width(first));
  if (above == nullptr || above->cells.size() < order || above->cells.size() > order + (table.labels().empty() ? 0 : 1))
    return {};
  const Cells names = Cells(above->cells).last(order);
  const bool is_header = table.separator() != Separator::blanks || !table.labels().empty() ||
                         above->text.find('\t') != std::string_view::npos ||
                         above->text.find("  ") != std::string_view::npos ||
                         std::ranges::all_of(names, [](auto name) { return name.size() <= 3; });
  return is_header ? names : Cells();
}

// The columns may name the vertices in another order than the rows do.
void name_vertices(Graph& graph, const DataFile& file, Cells rows, Cells columns) {
  const Cells names = rows.empty() ? columns : rows;
  std::map<std::string_view, Index> row_of;
  for (const std::string_view name : names)
    if (!row_of.try_emplace(name, std::ssize(row_of)).second) {
      graph.notices.push_back(fmt::format("{}: the label {} is repeated, so the vertices count from 0", file.name,
                                          platforms::in_quotes(name)));
      return;
    }
  std::ranges::copy(names, graph.vertices.begin());
  if (std::ranges::equal(names, columns) || !std::ranges::is_permutation(names, columns)) return;
  for (Index row = 0; row < graph.weights.rows(); ++row) {
    const std::vector<double> given(&graph.weights(row, 0), &graph.weights(row, 0) + columns.size());
    for (std::size_t col = 0; col < columns.size(); ++col) graph.weights(row, row_of[columns[col]]) = given[col];
  }
}

Index first_adjacency_row(const NumberTable& table) {
  const auto top = table[0];
  // Two small squares have a size line as wide as their rows.
  const bool small_square = !table.starts_with_data() && top.size() <= 2 && table.rows() == std::ssize(top) + 1 &&
                            top.front() == static_cast<double>(top.size()) && top.back() == top.front();
  return table.first_row_stands_apart() || small_square ? 1 : 0;
}

Graph read_adjacency_matrix(NumberTable table, std::vector<std::string>& notices) {
  const Index first = first_adjacency_row(table), order = table.width(first);
  if (first > 0) table.check_extent(0, table.extent_at(0), 1, table.rows());
  table.check_block(first, table.rows(), order);
  if (const Index rows = table.rows() - first; rows != order)
    throw table.file().error(table.line(table.rows() - 1),
                             "the file ends after {} rows of {} numbers, but an adjacency matrix is square{}", rows,
                             order, rows < order ? "; is it cut short?" : "");
  const std::vector<std::string_view> labels = table.labels();
  const Cells header = column_names(table, first);
  const std::vector<std::string_view> columns(header.begin(), header.end());
  const DataFile& file = table.file();
  const std::string skipped = file.remark(header.empty() ? 0 : table.caption_above(first)->line, "skipped");
  std::erase_if(notices, [&](const std::string& notice) { return notice.starts_with(skipped); });
  Matrix weights = std::move(table).into_matrix(first);
  std::ranges::replace(std::span(&weights(0, 0), order * order), 0.0, std::numeric_limits<double>::infinity());
  Graph graph = numbered_graph(std::move(weights), 0);
  name_vertices(graph, file, std::ssize(labels) == order ? Cells(labels) : Cells(), columns);
  return graph;
}

GraphFormat format_of(const NumberTable& table, bool is_headed, std::vector<std::string>& notices) {
  const DataFile& file = table.file();
  const std::string extension = platforms::lower(std::filesystem::path(file.name).extension().string());
  if (extension == ".edges" || extension == ".edgelist" || extension == ".el") return GraphFormat::edges;
  const Index first = first_adjacency_row(table), rows = table.rows() - first;
  const Index cols = std::max(table.width(first), table.width(table.rows() - 1));
  if (is_headed && rows > cols) return GraphFormat::edges;
  if (cols > 3 || (rows == 1 && cols == 1) || (!table.labels().empty() && rows == cols)) return GraphFormat::matrix;
  const bool other_size = first > 0 && std::ranges::count(table[0], static_cast<double>(cols)) != table.width(0);
  if (rows > cols || table.width(first) == 1 || other_size) return GraphFormat::edges;

  table.check_block(first, table.rows(), table.width(first));
  bool zero_diagonal = true, names_vertices = true;
  for (Index row = 0; row < rows; ++row) {
    const auto numbers = table[first + row];
    zero_diagonal = zero_diagonal && numbers[row] == 0;
    names_vertices = names_vertices && is_count(numbers[0]) && is_count(numbers[1]);
  }
  if (!names_vertices) return GraphFormat::matrix;
  if (rows == cols && zero_diagonal) {
    notices.push_back(fmt::format(
        "{}: read as an adjacency matrix, for its zero diagonal; if it lists edges, add --format edges", file.name));
    return GraphFormat::matrix;
  }
  if (rows < cols && (!zero_diagonal || table.rows() == 1)) return GraphFormat::edges;
  throw platforms::InputError(
      "{}: {} rows of {} numbers could be an adjacency matrix{} or a list of edges; say which "
      "with --format matrix or --format edges",
      file.name, rows, cols, rows < cols ? " that is cut short," : "");
}

Graph read_edges_as_given(const DataFile& file, GraphFormat format, const Headings& headings) {
  if (!headings.empty()) return read_headed_edge_list(file, headings);
  if (is_matrix_market(file)) return numbered_graph(read_matrix_market(file, MarketUse::graph), 1);
  if (auto graph = read_dimacs(file)) return std::move(*graph);
  const EdgeHeader header = format == GraphFormat::matrix ? EdgeHeader::none : find_edge_header(file);
  if (header == EdgeHeader::of_edges) return read_headed_edge_list(file, {});
  std::vector<std::string> notices;
  std::optional<NumberTable> table;
  try {
    table.emplace(file, Infinity::allowed, notices);
  } catch (const platforms::InputError&) {
    if (auto graph = format == GraphFormat::matrix ? std::nullopt : read_named_edge_list(file))
      return std::move(*graph);
    throw;
  }
  if (format == GraphFormat::automatic) format = format_of(*table, header != EdgeHeader::none, notices);
  if (format == GraphFormat::edges && header != EdgeHeader::none) return read_headed_edge_list(file, {});
  Graph graph =
      format == GraphFormat::edges ? read_edge_list(*table) : read_adjacency_matrix(std::move(*table), notices);
  graph.notices.insert(graph.notices.begin(), notices.begin(), notices.end());
  return graph;
}

bool is_called_undirected(const DataFile& file) {
  CellReader reader(file, Separator::tab);
  reader.next();
  const auto top = static_cast<std::size_t>(reader.text().end() - file.text.data());
  return platforms::lower(std::string_view(file.text).substr(0, top)).find("undirected") != std::string::npos;
}

}  // namespace

Graph read_graph(const std::filesystem::path& file, GraphFormat format, bool undirected, const Headings& headings) {
  const DataFile data(file, "graph file");
  Graph graph = read_edges_as_given(data, format, headings);
  Matrix& weights = graph.weights;
  bool is_one_way = false;
  for (Index from = 0; from < weights.rows(); ++from) {
    weights(from, from) = std::min(0.0, weights(from, from));
    for (Index to = 0; to < from; ++to) {
      if (undirected) weights(from, to) = weights(to, from) = std::min(weights(from, to), weights(to, from));
      is_one_way = is_one_way || weights(from, to) != weights(to, from);
    }
  }
  if (is_one_way && is_called_undirected(data))
    graph.notices.push_back(
        fmt::format("{}: the file says 'undirected', but its edges were read one way; add --undirected", data.name));
  return graph;
}

}  // namespace formats
