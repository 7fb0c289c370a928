#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

// What benchmarks measured of a machine, in the file's order. A size may be measured several times.
namespace formats {

struct MessageTiming {
  double bytes;
  /// Seconds, one way.
  double time;
};

struct PingPong {
  /// Such as `IMB PingPong`.
  std::string source;
  std::vector<MessageTiming> rows;
  std::vector<std::string> notices;
};

/// Which rows are wanted of a table that has a column `placement`.
enum class Placement { between_nodes, within_node };

/// From the output of OSU's latency test, IMB's PingPong or NetPIPE, or a table with the columns bytes and time.
PingPong read_ping_pong(const std::filesystem::path& path, Placement placement);

/// Seconds for `rows`×`inner` times `inner`×`cols` on one process.
struct ProductTiming {
  double rows, inner, cols, time;
};

/// From a table with the columns n and time, or rows, inner, cols and time. With a column p, the rows where it is 1.
std::vector<ProductTiming> read_products(const std::filesystem::path& path);

struct Measurement {
  int line;
  /// In lower case; empty without that column.
  std::string algorithm;
  /// A whole number from 1; none where the row has rows, inner and cols instead.
  std::optional<double> n;
  /// A whole number from 1, and seconds above 0.
  double p, time;
  /// Every cell of the row that is not empty, by its heading in lower case.
  std::map<std::string, std::string> cells;
};

/// At least one row of a table with the columns n, p and time. With a column `status`, only the rows that are `ok`.
std::vector<Measurement> read_measurements(const std::filesystem::path& path);

}  // namespace formats
