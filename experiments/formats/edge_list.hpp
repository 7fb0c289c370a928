#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "experiments/formats/cells.hpp"
#include "experiments/formats/graph_file.hpp"
#include "experiments/formats/number_table.hpp"

namespace formats {

/// Makes a graph of edges whose vertices are either all whole numbers or all names.
class EdgeCollector {
 public:
  explicit EdgeCollector(const DataFile& file) : file_(file) {}

  void add_edge(int line, double from, double to, double weight);
  void add_edge(int line, std::string_view from, std::string_view to, double weight);
  void let_last_go_both_ways() { edges_.back().both_ways = true; }

  Index edges() const { return std::ssize(edges_); }
  Index vertices() const { return std::ssize(rows_); }
  bool has_vertex(std::string_view name) const { return names_.contains(name); }
  /// Whether no other edge touches the first.
  bool first_edge_stands_alone() const;

  struct Count {
    int line;
    double value;
  };
  /// Refuses another number of edges, and adds the numbered vertices that have none.
  void apply_counts(Count vertex_count, Count edge_count);
  /// For named vertices, of which none can be added: `vertices edges`, or either.
  void check_counts(int line, Cells counts) const;

  void note(int line, std::string_view message) { notices_.push_back(file_.remark(line, "{}", message)); }
  Graph into_graph() &&;

 private:
  struct Edge {
    Index from, to;
    double weight;
    bool both_ways = false;
  };

  Index add_vertex(int line, double number);
  Index add_vertex(int line, std::string_view cell);

  const DataFile& file_;
  /// A name is numbered when it is first seen.
  std::map<std::string_view, Index> names_;
  /// Each vertex's row of the matrix, by its number.
  std::map<Index, Index> rows_;
  std::vector<Edge> edges_;
  int last_line_ = 0;
  std::vector<std::string> notices_;
};

// All give the edges as listed: infinity for none, and loops on the diagonal.

/// Nothing unless a header names the columns of an edge list, such as `source,target`.
std::optional<Graph> read_headed_edge_list(const DataFile& file);

/// From rows of `from to` or `from to weight`, perhaps below the numbers of vertices and edges.
Graph read_edge_list(const NumberTable& table);

/// Nothing unless the file ends in a row like `Oslo Bergen 463` or `A B`.
std::optional<Graph> read_named_edge_list(const DataFile& file);

/// Nothing unless the file has a line like `p sp 4 5`.
std::optional<Graph> read_dimacs(const DataFile& file);

}  // namespace formats
