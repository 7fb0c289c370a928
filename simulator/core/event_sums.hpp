#pragma once

#include <boost/container_hash/hash.hpp>
#include <tuple>
#include <unordered_map>

#include "simulator/core/folded_path.hpp"

namespace simulator {

/// The totals of a run that has too many events to keep, as events that each stand for many.
class EventSums {
 public:
  /// With `by_frame` they can be cut to a region. Without, there are only computations, with rank 0's apart.
  EventSums(bool by_frame, const PartOfRun& part_of) : by_frame_(by_frame), part_of_(part_of) {}

  void add(const Event& event);
  void append_to(std::vector<Event>& events) const;

 private:
  /// The latest waits, since a mark that is yet to come at its instant would put it into another part.
  struct Open {
    std::optional<Event> sum;
    Event latest;
  };
  using Key = std::tuple<int, int, bool, bool>;

  bool by_frame_;
  const PartOfRun& part_of_;
  std::unordered_map<Key, std::size_t, boost::hash<Key>> places_;
  std::vector<Open> open_;
  std::vector<Event> closed_;
};

}  // namespace simulator
