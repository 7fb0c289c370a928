#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "algorithms/matrices/tile.hpp"

namespace algorithms {

/// `fractional` is no setting: it gives the even blocks that formulas assume, in runs without arithmetic.
/// Nor is `smallest`: it cuts as `uneven` does, and its formulas take every block to be as small as the smallest.
enum class Partitioning { uneven, pad, fractional, smallest };
constexpr std::array<std::string_view, 2> partitioning_names{"uneven", "pad"};

/// A length cut into parts.
class Partition {
 public:
  Partition(double length, int parts, Partitioning how) : parts_(parts) {
    if (how == Partitioning::uneven || how == Partitioning::smallest) {
      larger_ = std::fmod(length, parts);
      size_ = (length - larger_) / parts;
    } else {
      size_ = how == Partitioning::pad ? std::ceil(length / parts) : length / parts;
    }
  }

  Extent operator[](int part) const {
    if (part == BlockName::all) return {0, length()};
    return {part * size_ + std::min<double>(part, larger_), size_ + (part < larger_ ? 1 : 0)};
  }
  /// With the padding.
  double length() const { return parts_ * size_ + larger_; }
  int parts() const { return parts_; }
  int part_at(double position) const {
    const double in_larger = larger_ * (size_ + 1);
    return static_cast<int>(position < in_larger ? position / (size_ + 1) : larger_ + (position - in_larger) / size_);
  }
  /// So many parts from `first` on, counted around the ends, when the length is the words of a block.
  Packets packets(int first, int count = 1) const {
    first %= parts_;
    Extent words = (*this)[first];
    if (count > 1) words.size = (*this)[(first + count - 1) % parts_].end() - words.begin;
    if (first + count > parts_) words.size += length();
    return {first, count, parts_, words};
  }
  bool is_even() const { return larger_ == 0; }
  double largest() const { return (*this)[0].size; }
  double smallest() const { return size_; }

 private:
  int parts_;
  double size_;
  /// So many parts, the first, have one more.
  double larger_ = 0;
};

}  // namespace algorithms
