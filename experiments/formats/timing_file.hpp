#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "experiments/formats/headed_table.hpp"

// What benchmarks measured of a machine, in the file's order. A size may be measured several times.
namespace formats {

struct MessageTiming {
  double bytes;
  /// Seconds: one way in a ping-pong, for each message of all pairs together in a stream, and otherwise for a call.
  double time;
};

enum class Benchmark { ping_pong, stream, ring, collective };
enum class Placement { between_nodes, within_node };

struct BenchmarkRun {
  Benchmark benchmark;
  /// Such as `IMB Sendrecv` or `OSU MPI Bandwidth Test v5.6.2`.
  std::string title;
  /// Of its title or first row.
  int line = 0;
  /// Of a collective, such as `MPI_Alltoall`. `MPI_Barrier` has one row of 0 bytes.
  std::string call;
  /// 0 where the file does not say.
  int ranks = 0;
  /// The messages that each pair of a stream has on their way at once.
  int window = 64;
  /// OSU's collectives give the mean over the ranks, and IMB the time of the slowest.
  bool is_mean = false;
  /// Only where a table's column `placement` says so.
  std::optional<Placement> placement;
  std::vector<MessageTiming> rows;
};

struct BenchmarkFile {
  std::vector<BenchmarkRun> runs;
  std::vector<std::string> notices;
};

/// At least one run, from the output of OSU's or Intel's benchmarks or NetPIPE, or a table of bytes and time.
BenchmarkFile read_benchmarks(const std::filesystem::path& path, const Headings& headings = {}, bool or_none = false);

/// Seconds for `rows`×`inner` times `inner`×`cols` on one process.
struct ProductTiming {
  double rows, inner, cols, time;
};

/// From a table with the columns n and time, or rows, inner, cols and time. With a column p, the rows where it is 1.
std::vector<ProductTiming> read_products(const std::filesystem::path& path, const Headings& headings = {});

struct Measurement {
  int line;
  /// Whole numbers from 1; none where they are supplied, or the row has rows, inner and cols in place of n.
  std::optional<double> n, p;
  /// Seconds, above 0.
  double time;
  /// Every cell of the row that is not empty, by its column's name in lower case.
  std::map<std::string, std::string> cells;
};

/// At least one row of a table with the columns n, p and time. With a column `status`, only the rows that are `ok`.
std::vector<Measurement> read_measurements(const std::filesystem::path& path, const Headings& headings = {},
                                           const Supplied& supplied = {});

}  // namespace formats
