#pragma once

#include <algorithm>
#include <limits>
#include <map>

#include "experiments/formats/graph_file.hpp"
#include "experiments/formats/number_table.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"

namespace formats {

/// Makes a graph of edges whose vertices are either all whole numbers or all names.
class EdgeCollector {
 public:
  explicit EdgeCollector(const DataFile& file) : file_(file) {}

  /// A vertex is a number or a cell.
  template <class Vertex>
  void add_edge(int line, Vertex from, Vertex to, double weight, bool both_ways = false) {
    edges_.push_back({add_vertex(line, from), add_vertex(line, to), weight, both_ways});
    last_line_ = line;
  }

  Index edges() const { return std::ssize(edges_); }
  Index vertices() const { return std::ssize(rows_); }
  bool has_vertex(std::string_view name) const { return names_.contains(platforms::lower(name)); }
  void note(int line, std::string_view message) { notices_.push_back(file_.remark(line, "{}", message)); }

  bool first_edge_stands_alone() const {
    const auto on_first = [&](Index vertex) { return vertex == edges_[0].from || vertex == edges_[0].to; };
    return std::ranges::none_of(std::span(edges_).subspan(1),
                                [&](const Edge& edge) { return on_first(edge.from) || on_first(edge.to); });
  }

  /// Takes `vertices edges`, or either. Refuses another number of edges, and adds the numbered vertices that have none.
  void apply_counts(int line, std::span<const double> counts) {
    const auto listed = static_cast<double>(edges());
    if (counts.size() == 1 && counts[0] == static_cast<double>(vertices())) return;
    if (counts.back() != listed)
      throw file_.error(
          std::max(last_line_, line), "the file ends after {} edges, but line {} gives {}{}{}", listed, line,
          counts.back(), listed < counts.back() ? "; is it cut short?" : ".",
          counts.size() == 1 ? fmt::format(" If that counts vertices, write '{} {}'", counts[0], listed) : "");
    if (counts.size() == 1)
      return note(line, fmt::format("read as the number of edges; if it counts vertices, write '{0} {0}'", listed));
    const Index order = checked_extent(file_, line, counts[0], counts[0]).rows;
    if (order == vertices()) return;
    if (!names_.empty())
      throw file_.error(line, "{} vertices follow; one without edges is written like 'A A 0'", vertices());

    const Index lowest = rows_.contains(0) ? 0 : 1, highest = rows_.empty() ? order : rows_.rbegin()->first;
    if (highest >= lowest + order)
      throw file_.error(line, "the count of vertices is {}, but the edges name vertices {} to {}", order,
                        rows_.begin()->first, highest);
    if (lowest == 1 && highest < order) note(line, fmt::format("took the vertices to be 1 to {}", order));
    for (Index vertex = lowest; vertex < lowest + order; ++vertex) add_vertex(line, static_cast<double>(vertex));
  }

  Graph into_graph() && {
    std::vector<Name> ordered;
    for (const auto& [number, row] : rows_) ordered.push_back({std::to_string(number), number});
    for (const auto& [folded, name] : names_) ordered[name.number] = name;
    std::ranges::sort(ordered, platforms::naturally_before, &Name::text);

    Graph graph{
        matrix_for(file_, {vertices(), vertices()}, std::numeric_limits<double>::infinity()), {}, std::move(notices_)};
    for (const auto& [name, number] : ordered) {
      rows_[number] = std::ssize(graph.vertices);
      graph.vertices.push_back(name);
    }
    for (const Edge& edge : edges_) {
      const Index from = rows_[edge.from], to = rows_[edge.to];
      graph.weights(from, to) = std::min(graph.weights(from, to), edge.weight);
      if (edge.both_ways) graph.weights(to, from) = std::min(graph.weights(to, from), edge.weight);
    }
    if (const Index lowest = rows_.begin()->first, highest = rows_.rbegin()->first;
        lowest > 1 || highest - lowest >= vertices())
      graph.notices.push_back(fmt::format("{}: the vertices are the {} numbers from {} to {} that an edge names",
                                          file_.name, vertices(), lowest, highest));
    return graph;
  }

 private:
  struct Edge {
    Index from, to;
    double weight;
    bool both_ways;
  };
  struct Name {
    std::string text;
    Index number;
  };

  Index add_vertex(int line, double number) {
    if (!is_count(number))
      throw file_.error(line, "{} is no vertex; vertices are names, or whole numbers from 0", number);
    rows_.try_emplace(static_cast<Index>(number));
    if (vertices() > platforms::limits::graph_vertices)
      throw file_.error(line, "the graph is past the limit of {} vertices",
                        platforms::format_count(platforms::limits::graph_vertices));
    return static_cast<Index>(number);
  }

  // A typing mistake, among numbers or in the letter case, must not become a vertex.
  Index add_vertex(int line, std::string_view cell) {
    using platforms::in_quotes;
    const auto number = platforms::to_number(cell);
    if (may_group_thousands(cell) || (!number && (cell_number(cell) || marks_missing(cell))))
      throw file_.error(line, "{} is no vertex; vertices are names, or whole numbers from 0", in_quotes(cell));
    if (vertices() > 0 && number.has_value() != names_.empty())
      throw file_.error(line, "{} is no vertex among {}; give all vertices numbers, or all names", in_quotes(cell),
                        number ? "names" : "numbers");
    if (number) return add_vertex(line, *number);
    const Name& name = names_.try_emplace(platforms::lower(cell), Name{std::string(cell), vertices()}).first->second;
    if (name.text == cell) return add_vertex(line, static_cast<double>(name.number));
    throw file_.error(line,
                      "{} and {} differ only in letter case; spell them alike if they are one vertex, or rename one",
                      in_quotes(name.text), in_quotes(cell));
  }

  const DataFile& file_;
  /// By their lower case. A name is numbered when it is first seen.
  std::map<std::string, Name> names_;
  /// Each vertex's row of the matrix, by its number.
  std::map<Index, Index> rows_;
  std::vector<Edge> edges_;
  int last_line_ = 0;
  std::vector<std::string> notices_;
};

}  // namespace formats
