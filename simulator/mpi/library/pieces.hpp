#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>

#include "simulator/collectives/schedule.hpp"
#include "simulator/mpi/library/data.hpp"

namespace simulator::mpi {

/// The numbered pieces of a collective's data that one member holds. Numbers go round the end.
class Pieces {
 public:
  /// The byte at which a piece starts in the whole data. That of piece `count` is its end.
  using Layout = std::function<std::size_t(int piece)>;
  /// So many bytes in nearly equal pieces of whole units.
  static Layout even_layout(std::size_t bytes, int count, std::size_t unit);
  /// Each piece of `whole` cut in that way into so many slices, which are the new pieces.
  static Layout sliced(Layout whole, int slices, std::size_t unit);

  /// Without a layout, pieces that come together are equal, and may have any size.
  explicit Pieces(int count, Layout layout = {}) : count_(count), layout_(std::move(layout)) {}
  static Pieces all_of(const Data& data, int count, Layout layout = {}) {
    if (layout && data.is_dummy() && data.size() > 0) return dummy(count, std::move(layout));
    Pieces pieces(count, std::move(layout));
    pieces.put(0, count, data);
    return pieces;
  }

  /// For a member whose buffers are all dummies. It keeps nothing, so what it passes on is a dummy too.
  static Pieces dummy(int count, Layout layout) {
    Pieces pieces(count, std::move(layout));
    pieces.is_dummy_ = true;
    return pieces;
  }
  bool is_dummy() const { return is_dummy_; }

  void put(int first, int count, const Data& data);
  Data get(int first, int count);
  /// Nothing without a layout.
  std::optional<std::size_t> expected_bytes(int first, int count) const;

  // The same for the parts of one message, end to end. Several need a layout.
  using Message = std::span<const collectives::Part>;
  void put(Message parts, const Data& data);
  Data get(Message parts);
  std::optional<std::size_t> expected_bytes(Message parts) const;

 private:
  /// Neighbouring pieces in one stretch of memory.
  struct Run {
    int count;
    Data data;
  };

  /// Gives the run that starts at the piece, or else the next one. A run that covers the piece is cut there.
  std::map<int, Run>::iterator cut_at(int piece);
  /// Null unless one run is just these pieces. It is the usual case, and needs no cuts.
  Run* run_of(int first, int count);
  std::size_t bytes_of_front(int first, int front, const Run& run) const;

  int count_;
  bool is_dummy_ = false;
  Layout layout_;
  /// By their first pieces.
  std::map<int, Run> runs_;
};

}  // namespace simulator::mpi
