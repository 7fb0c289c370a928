#pragma once

#include "algorithms/files/graph_file.hpp"
#include "algorithms/files/number_table.hpp"

namespace algorithms {

/// Whether a header names the columns as an edge list does, such as `source,target`.
bool has_edge_header(const NumberTable& table);

/// The edges as given: infinity for none, and loops on the diagonal.
Graph read_edge_list(const NumberTable& table);

}  // namespace algorithms
