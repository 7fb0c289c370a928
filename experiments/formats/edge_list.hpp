#pragma once

#include <optional>

#include "experiments/formats/graph_file.hpp"
#include "experiments/formats/number_table.hpp"

namespace formats {

/// Whether a line heads the columns. One `of_either` could also name the vertices of an adjacency matrix.
enum class EdgeHeader { none, of_either, of_edges };
EdgeHeader find_edge_header(const DataFile& file);

// All give the edges as listed: infinity for none, and loops on the diagonal.

/// Refuses a header that does not say which columns hold the vertices and the weights.
Graph read_headed_edge_list(const DataFile& file, const Headings& headings);

/// From rows of `from to` or `from to weight`, perhaps below the numbers of vertices and edges.
Graph read_edge_list(const NumberTable& table);

/// Nothing unless the file ends in a row like `Oslo Bergen 463` or `A B`.
std::optional<Graph> read_named_edge_list(const DataFile& file);

/// Nothing unless the file has a line like `p sp 4 5`.
std::optional<Graph> read_dimacs(const DataFile& file);

}  // namespace formats
