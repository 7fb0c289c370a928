#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/formats/headed_table.hpp"
#include "experiments/formats/matrix_file.hpp"

namespace formats {

enum class GraphFormat { automatic, matrix, edges };
constexpr std::array<std::string_view, 3> graph_format_names{"auto", "matrix", "edges"};

struct Graph {
  /// Edge weights; infinity for no edge. The diagonal is 0, or the weight of a negative loop.
  Matrix weights;
  /// Each row's vertex as the file calls it. Without labels they count from 0, and in Matrix Market from 1.
  std::vector<std::string> vertices;
  /// Readings that were chosen on the user's behalf.
  std::vector<std::string> notices;
};

/// From an adjacency matrix, an edge list, a DIMACS or a Matrix Market file. `undirected` lets every edge go both ways.
Graph read_graph(const std::filesystem::path& file, GraphFormat format, bool undirected, const Headings& headings = {});

}  // namespace formats
