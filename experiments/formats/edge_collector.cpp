#include <algorithm>
#include <limits>
#include <span>

#include "experiments/formats/edge_list.hpp"
#include "experiments/formats/number_table.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"

namespace formats {

Index EdgeCollector::add_vertex(int line, double number) {
  if (!is_count(number))
    throw file_.error(line, "{} is no vertex; vertices are names, or whole numbers from 0", number);
  rows_.try_emplace(static_cast<Index>(number));
  if (vertices() > platforms::limits::graph_vertices)
    throw file_.error(line, "the graph is past the limit of {} vertices",
                      platforms::format_count(platforms::limits::graph_vertices));
  return static_cast<Index>(number);
}

// A typing mistake among numbers must not become a vertex.
Index EdgeCollector::add_vertex(int line, std::string_view cell) {
  const auto number = platforms::to_number(cell);
  if (cell.empty() || may_group_thousands(cell) || (!number && (cell_number(cell) || marks_missing(cell))))
    throw file_.error(line, "{} is no vertex; vertices are names, or whole numbers from 0", platforms::in_quotes(cell));
  if (vertices() > 0 && number.has_value() != names_.empty())
    throw file_.error(line, "{} is no vertex among {}; give all vertices numbers, or all names",
                      platforms::in_quotes(cell), number ? "names" : "numbers");
  return add_vertex(line, number ? *number : static_cast<double>(names_.try_emplace(cell, vertices()).first->second));
}

void EdgeCollector::add_edge(int line, double from, double to, double weight) {
  edges_.push_back({add_vertex(line, from), add_vertex(line, to), weight});
  last_line_ = line;
}

void EdgeCollector::add_edge(int line, std::string_view from, std::string_view to, double weight) {
  edges_.push_back({add_vertex(line, from), add_vertex(line, to), weight});
  last_line_ = line;
}

bool EdgeCollector::first_edge_stands_alone() const {
  const auto on_first = [&](Index vertex) { return vertex == edges_[0].from || vertex == edges_[0].to; };
  return std::ranges::none_of(std::span(edges_).subspan(1),
                              [&](const Edge& edge) { return on_first(edge.from) || on_first(edge.to); });
}

void EdgeCollector::apply_counts(Count vertex_count, Count edge_count) {
  const Index order = checked_extent(file_, vertex_count.line, vertex_count.value, vertex_count.value).rows;
  if (const auto listed = static_cast<double>(edges()); edge_count.value != listed)
    throw file_.error(std::max(last_line_, edge_count.line), "the file ends after {} edges, but line {} gives {}{}",
                      listed, edge_count.line, edge_count.value, listed < edge_count.value ? "; is it cut short?" : "");
  if (order == vertices()) return;

  const Index lowest = rows_.contains(0) ? 0 : 1, highest = rows_.empty() ? order : rows_.rbegin()->first;
  if (highest >= lowest + order)
    throw file_.error(vertex_count.line, "the count of vertices is {}, but the edges name vertices {} to {}", order,
                      rows_.begin()->first, highest);
  if (lowest == 1 && highest < order) note(vertex_count.line, fmt::format("took the vertices to be 1 to {}", order));
  for (Index vertex = lowest; vertex < lowest + order; ++vertex)
    add_vertex(vertex_count.line, static_cast<double>(vertex));
}

void EdgeCollector::check_counts(int line, Cells counts) const {
  const bool vertices_fit = counts.front() == std::to_string(vertices()),
             edges_fit = counts.back() == std::to_string(edges());
  if (counts.size() == 1 ? !vertices_fit && !edges_fit : !vertices_fit || !edges_fit)
    throw file_.error(
        line, "{} vertices and {} edges follow; is the file cut short? A vertex without edges is written like 'A A 0'",
        vertices(), edges());
}

Graph EdgeCollector::into_graph() && {
  std::vector<std::pair<std::string, Index>> ordered(names_.begin(), names_.end());
  std::ranges::sort(ordered, platforms::naturally_before, &std::pair<std::string, Index>::first);
  if (names_.empty())
    for (const auto& [number, row] : rows_) ordered.emplace_back(std::to_string(number), number);

  Graph graph{
      matrix_for(file_, {vertices(), vertices()}, std::numeric_limits<double>::infinity()), {}, std::move(notices_)};
  for (const auto& [name, number] : ordered) {
    rows_[number] = std::ssize(graph.vertices);
    graph.vertices.push_back(name);
  }
  const auto connect = [&](Index from, Index to, double weight) {
    double& lightest = graph.weights(rows_[from], rows_[to]);
    lightest = std::min(lightest, weight);
  };
  for (const Edge& edge : edges_) {
    connect(edge.from, edge.to, edge.weight);
    if (edge.both_ways) connect(edge.to, edge.from, edge.weight);
  }
  if (const Index lowest = rows_.begin()->first, highest = rows_.rbegin()->first;
      lowest > 1 || highest - lowest >= vertices())
    graph.notices.push_back(fmt::format("{}: the vertices are the {} numbers from {} to {} that an edge names",
                                        file_.name, vertices(), lowest, highest));
  return graph;
}

}  // namespace formats
