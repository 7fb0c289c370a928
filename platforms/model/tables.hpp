#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "platforms/model/machine.hpp"

namespace platforms {

/// Measured one-way times of a message, by its size. Between two rows the time is on the straight line through them.
/// Below the first row it is that row's, and past the last it goes on with `last_slope`.
class MessageTable {
 public:
  /// Seconds by bytes. It must be empty, or have two rows or more with times above zero.
  using Rows = std::map<double, double>;

  MessageTable() = default;
  /// `extends` is false if the rows are known to end too soon to tell the rate of larger messages.
  explicit MessageTable(Rows rows, bool extends = true);

  bool empty() const { return rows_.empty(); }
  const Rows& rows() const { return rows_; }
  double time(double bytes) const;

  /// The time of the smallest message, which stands for t_s.
  double start_up() const { return rows_.begin()->second; }
  /// Seconds for each further byte, from the last row back to the nearest of at most half its size. It stands for t_w.
  double last_slope() const { return last_slope_; }
  /// How long a byte keeps a link busy: `last_slope`, or less where some row is faster. The rest of a time is latency.
  double byte_time() const { return byte_time_; }
  /// Of a message of any size.
  double least_latency() const;

  /// Whether `last_slope` is a rate. It is not where the start-up is still most of the last row's time.
  bool tells_rate() const { return tells_rate_; }
  bool prices(double bytes) const { return tells_rate_ || rows_.empty() || bytes <= rows_.rbegin()->first; }
  /// Gives a table that tells no rate its slope. Unless that `is_known`, it still prices no larger message.
  void extend(double slope, bool is_known);

  /// From here on, the time of a message on a real network grows in step with its size.
  static constexpr double large_bytes = 64 * 1024;

 private:
  Rows rows_;
  double last_slope_ = 0, byte_time_ = 0;
  bool tells_rate_ = true;
};

/// The time of a message within a node while so many of its ranks all send one.
struct LoadedNode {
  MessageTable times;
  int ranks = 0;

  /// The seconds of the whole node that one such message needs.
  double load(double bytes) const;
};

struct MeasuredProduct {
  double rows, inner, cols, time;
};

/// Measured times of block products, by the area rows·cols of the result and by the inner side. The time is on a
/// straight line between two inner sides of one area, and then between two areas. Outside, the flop rate stays as it
/// is.
class ProductTable {
 public:
  ProductTable() = default;
  /// Sides and times must be above zero, and no two products may have the same area and inner side.
  explicit ProductTable(std::vector<MeasuredProduct> rows);

  bool empty() const { return rows_.empty(); }
  const std::vector<MeasuredProduct>& rows() const { return rows_; }
  double time(const Work& product) const;
  /// Of the row with the most flops, which stands for t_flop.
  double flop_time() const;
  /// Of a product of any size.
  double least_flop_time() const;

 private:
  std::vector<MeasuredProduct> rows_;
  std::map<double, std::map<double, double>> by_area_and_inner_;
};

/// Each table that is not empty takes the place of some constant costs.
struct Tables {
  MessageTable messages, node_messages;
  ProductTable products;
  LoadedNode loaded_node;

  /// By their names in a machine file.
  std::array<std::pair<const char*, const MessageTable*>, 3> of_messages() const {
    return {{{"messages", &messages}, {"node_messages", &node_messages}, {"loaded_node", &loaded_node.times}}};
  }
  bool empty() const {
    return messages.empty() && node_messages.empty() && products.empty() && loaded_node.times.empty();
  }
};

}  // namespace platforms
