#include "platforms/model/tables.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

#include "platforms/base/errors.hpp"

namespace platforms {
namespace {

// On the line between the two neighbouring rows, or outside them in proportion to the nearest.
template <class Row, class TimeOf>
double interpolated(const std::map<double, Row>& rows, double size, const TimeOf& time_of) {
  const auto above = rows.lower_bound(size);
  if (above == rows.begin() || above == rows.end()) {
    const auto nearest = above == rows.end() ? std::prev(above) : above;
    return time_of(nearest->second) * (size / nearest->first);
  }
  const auto below = std::prev(above);
  const double share = (size - below->first) / (above->first - below->first);
  return (1 - share) * time_of(below->second) + share * time_of(above->second);
}

double flops_of(const MeasuredProduct& row) { return Work::product(row.rows, row.inner, row.cols).flops; }

}  // namespace

MessageTable::MessageTable(Rows rows, bool extends) : rows_(std::move(rows)) {
  if (rows_.size() < 2) throw InputError("a table of messages needs at least two sizes");
  // Benchmarks put sizes a few bytes apart, and the slope between those is noise.
  const auto [last_bytes, last_time] = *rows_.rbegin();
  const auto past_half = rows_.upper_bound(last_bytes / 2);
  const auto [earlier_bytes, earlier_time] = past_half == rows_.begin() ? *past_half : *std::prev(past_half);
  extend(last_time > earlier_time ? (last_time - earlier_time) / (last_bytes - earlier_bytes) : last_time / last_bytes,
         extends && (last_bytes >= large_bytes || last_time >= 2 * start_up()));
}

void MessageTable::extend(double slope, bool is_known) {
  tells_rate_ = is_known;
  byte_time_ = last_slope_ = slope;
  for (const auto& [bytes, time] : rows_)
    if (bytes > 0) byte_time_ = std::min(byte_time_, time / bytes);
}

double MessageTable::time(double bytes) const {
  if (bytes <= rows_.begin()->first) return start_up();
  const auto [last_bytes, last_time] = *rows_.rbegin();
  if (bytes >= last_bytes) return last_time + (bytes - last_bytes) * last_slope_;
  return interpolated(rows_, bytes, std::identity{});
}

double MessageTable::least_latency() const {
  double least = start_up();
  for (const auto& [bytes, time] : rows_) least = std::min(least, time - bytes * byte_time_);
  return std::max(least, 0.0);
}

// Its last slope is often the edge of a cache, so larger messages go on at the last row's rate.
double LoadedNode::load(double bytes) const {
  if (times.empty()) return 0;
  const auto [last_bytes, last_time] = *times.rows().rbegin();
  return (bytes > last_bytes ? last_time * (bytes / last_bytes) : times.time(bytes)) / ranks;
}

ProductTable::ProductTable(std::vector<MeasuredProduct> rows) : rows_(std::move(rows)) {
  for (const MeasuredProduct& row : rows_)
    if (!by_area_and_inner_[row.rows * row.cols].emplace(row.inner, row.time).second)
      throw InputError("two products have inner = {} and rows·cols = {}; keep one time for them", row.inner,
                       row.rows * row.cols);
}

double ProductTable::time(const Work& product) const {
  return interpolated(by_area_and_inner_, product.rows * product.cols, [&](const std::map<double, double>& by_inner) {
    return interpolated(by_inner, product.inner, std::identity{});
  });
}

double ProductTable::flop_time() const {
  const MeasuredProduct& largest = *std::ranges::max_element(rows_, {}, flops_of);
  return largest.time / flops_of(largest);
}

double ProductTable::least_flop_time() const {
  double least = flop_time();
  for (const MeasuredProduct& row : rows_) least = std::min(least, row.time / flops_of(row));
  return least;
}

}  // namespace platforms
