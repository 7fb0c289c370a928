#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "experiments/formats/timing_file.hpp"

// Sorts the runs in a user's benchmark files by what they measured.
namespace experiments {

struct BenchmarkFiles {
  /// Each run in these is known by its title.
  std::vector<std::filesystem::path> any;
  std::optional<std::filesystem::path> messages, node_messages, products;
  formats::Headings headings;

  bool empty() const { return any.empty() && !messages && !node_messages && !products; }
};

struct FiledRun : formats::BenchmarkRun {
  std::filesystem::path file;
};
/// Repeats of one measurement. It may be empty.
using Repeats = std::vector<FiledRun>;

struct BenchmarkRuns {
  /// Ping-pongs.
  Repeats between_nodes, within_node;
  /// Streams between two nodes, of one pair of ranks and of the most pairs.
  Repeats one_pair, many_pairs;
  /// The shift round the most ranks that fit a node.
  Repeats loaded_node;
  /// As given, or as the runs tell it; 0 if neither.
  int ranks_per_node = 0;
};

/// `ranks_per_node` is 0 unless given. Runs that cannot be told apart, or that disagree, are an InputError.
BenchmarkRuns sorted_runs(const BenchmarkFiles& files, int ranks_per_node, std::vector<std::string>& notices);

}  // namespace experiments
