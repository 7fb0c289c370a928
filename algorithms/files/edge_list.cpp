#include "algorithms/files/edge_list.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <optional>
#include <unordered_map>

#include "algorithms/files/numbers.hpp"
#include "platforms/input/names.hpp"

namespace algorithms {
namespace {

struct EdgeColumns {
  std::size_t from = 0, to = 1;
  std::optional<std::size_t> weight;
};

std::optional<EdgeColumns> named_edge_columns(const NumberTable& table, Index first) {
  const auto header = table.header_of(first);
  if (std::ssize(header) != table.width(first)) return std::nullopt;
  const auto column = [&](const std::vector<std::string_view>& names) -> std::optional<std::size_t> {
    const auto found =
        std::ranges::find_if(header, [&](auto cell) { return platforms::find_name(cell, names).has_value(); });
    if (found == header.end()) return std::nullopt;
    return found - header.begin();
  };
  const auto from = column({"from", "source", "src", "u", "start", "origin", "node1"});
  const auto to = column({"to", "target", "dst", "dest", "destination", "v", "end", "node2"});
  if (!from || !to) return std::nullopt;
  auto weight = column({"weight", "w", "cost", "length", "distance"});
  if (!weight && header.size() == 3) weight = 3 - *from - *to;
  return EdgeColumns{*from, *to, weight};
}

// The counts above the edges are `k`, `vertices edges`, or those two on a line each.
Index rows_of_counts(const NumberTable& table) {
  if (!table.first_row_stands_apart()) return 0;
  return table.rows() > 2 && table.width(0) == 1 && table.width(1) == 1 ? 2 : 1;
}

// Above edges without weights, `vertices edges` looks like one more edge.
bool counts_look_like_an_edge(const NumberTable& table) {
  const auto top = table[0];
  if (top.size() != 2 || top[1] != static_cast<double>(table.rows() - 1) || table.rows() < 2) return false;
  double lowest = top[0], highest = 0;
  for (Index row = 1; row < table.rows(); ++row) {
    lowest = std::min(lowest, std::ranges::min(table[row]));
    highest = std::max(highest, std::ranges::max(table[row]));
  }
  return highest <= top[0] && highest - lowest < top[0];
}

class EdgeListReader {
 public:
  explicit EdgeListReader(const NumberTable& table)
      : table_(table), file_(table.file()), first_(rows_of_counts(table)) {
    table.check_block(first_, table.rows(), table.width(first_));
    const auto named = named_edge_columns(table, first_);
    const Index width = table.width(first_);
    if (width < 2 || (width > 3 && !(named && named->weight)))
      throw file_.error(table.line(first_), "an edge is 'from to' or 'from to weight', and the row has {} number{}",
                        width, width == 1 ? "" : "s");
    columns_ = named.value_or(EdgeColumns{0, 1, width == 3 ? std::optional<std::size_t>(2) : std::nullopt});
    if (first_ == 0 && !named && counts_look_like_an_edge(table)) {
      first_ = 1;
      note("read as the numbers of vertices and edges; if it is an edge, put the header 'from to' above it");
    }
  }

  Graph read() {
    collect_vertices();
    if (first_ > 0) apply_counts();
    std::unordered_map<Index, Index> position;
    for (const Index vertex : vertices_) position.emplace(vertex, std::ssize(position));
    Matrix weights(std::ssize(vertices_), std::ssize(vertices_), std::numeric_limits<double>::infinity());
    for (Index row = first_; row < table_.rows(); ++row) {
      double& weight = weights(position[vertex(row, columns_.from)], position[vertex(row, columns_.to)]);
      weight = std::min(weight, columns_.weight ? table_[row][*columns_.weight] : 1);
    }
    return {std::move(weights), std::move(vertices_), std::move(notices_)};
  }

 private:
  void note(std::string_view message) { notices_.push_back(file_.remark(table_.line(0), "{}", message)); }

  Index vertex(Index row, std::size_t column) const {
    const double number = table_[row][column];
    if (!is_count(number))
      throw file_.error(table_.line(row), "{} is no vertex; vertices are whole numbers from 0", number);
    return static_cast<Index>(number);
  }

  // Kept sorted, which is cheap because the limit on elements leaves at most 10,000.
  void collect_vertices() {
    for (Index row = first_; row < table_.rows(); ++row)
      for (const Index end : {vertex(row, columns_.from), vertex(row, columns_.to)}) {
        const auto place = std::ranges::lower_bound(vertices_, end);
        if (place != vertices_.end() && *place == end) continue;
        vertices_.insert(place, end);
        const auto order = static_cast<double>(vertices_.size());
        checked_extent(file_, table_.line(row), order, order);
      }
  }

  void apply_counts() {
    const auto edges = static_cast<double>(table_.rows() - first_), named = static_cast<double>(vertices_.size());
    const double count = table_[0].front();
    if (first_ == 1 && table_.width(0) == 1) {
      if (count == named) return;
      if (count != edges)
        throw file_.error(table_.line(0),
                          "the count is {}, but {} edges between {} vertices follow; if the file is whole and some "
                          "vertices have no edge, write '{} {}'",
                          count, edges, named, count, edges);
      return note(fmt::format("read as the number of edges; if it counts vertices, write '{} {}'", count, edges));
    }
    const Index order = checked_extent(file_, table_.line(0), count, count).rows;
    if (const double promised = table_[first_ - 1].back(); promised != edges)
      throw file_.error(table_.line(table_.rows() - 1), "the file ends after {} edges, but line {} gives {}{}", edges,
                        table_.line(first_ - 1), promised, edges < promised ? "; is it cut short?" : "");
    if (count != named) add_lone_vertices(order);
  }

  void add_lone_vertices(Index order) {
    const Index lowest = vertices_.front() == 0 ? 0 : 1;
    if (vertices_.back() >= lowest + order)
      throw file_.error(table_.line(0), "the count of vertices is {}, but the edges name vertices {} to {}", order,
                        vertices_.front(), vertices_.back());
    if (lowest == 1 && vertices_.back() < order) note(fmt::format("took the vertices to be 1 to {}", order));
    vertices_.resize(order);
    std::iota(vertices_.begin(), vertices_.end(), lowest);
  }

  const NumberTable& table_;
  const DataFile& file_;
  Index first_;
  EdgeColumns columns_;
  std::vector<Index> vertices_;
  std::vector<std::string> notices_;
};

}  // namespace

bool has_edge_header(const NumberTable& table) { return named_edge_columns(table, rows_of_counts(table)).has_value(); }

Graph read_edge_list(const NumberTable& table) { return EdgeListReader(table).read(); }

}  // namespace algorithms
