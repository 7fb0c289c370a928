#include "platforms/topologies/grid.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>

namespace platforms {

// Signed; on a ring the shorter way, and the increasing way on a tie.
int Grid::steps_along(int side, int from, int to) const {
  if (!closes(side)) return to - from;
  const int forward = to >= from ? to - from : to - from + side;
  return 2 * forward <= side ? forward : forward - side;
}

int Grid::hops(Node from, Node to) const {
  int total = 0;
  for (auto axis = sides_.size(); from != to;) {
    const int side = sides_[--axis];
    total += std::abs(steps_along(side, from % side, to % side));
    from /= side;
    to /= side;
  }
  return total;
}

void Grid::append_route(Node from, Node to, std::vector<LinkId>& route) const {
  int stride = 1;
  for (auto axis = std::ssize(sides_); from != to;) {
    const int side = sides_[--axis], goal = to / stride % side;
    int here = from / stride % side;
    const int steps = steps_along(side, here, goal), step = steps > 0 ? 1 : side - 1;
    const LinkId ids = ids_per_node(), port = 2 * axis + (steps > 0 ? 0 : 1);
    for (int left = std::abs(steps); left > 0; --left) {
      route.push_back(from * ids + port);
      const int next = here + step < side ? here + step : here + step - side;
      from += (next - here) * stride;
      here = next;
    }
    stride *= side;
  }
}

std::optional<Link> Grid::ends(LinkId link) const {
  const auto from = static_cast<Node>(link / ids_per_node());
  const LinkId axis = link % ids_per_node() / 2;
  int stride = 1;
  for (auto later = axis + 1; later < std::ssize(sides_); ++later) stride *= sides_[later];
  const int side = sides_[axis], here = from / stride % side, there = here + (link % 2 == 0 ? 1 : -1);
  if (!closes(side) && (there < 0 || there >= side)) return std::nullopt;
  return Link{from, from + ((there + side) % side - here) * stride};
}

std::vector<int> Grid::coordinates(Node node) const {
  std::vector<int> place(sides_.size());
  for (auto axis = sides_.size(); axis-- > 0; node /= sides_[axis]) place[axis] = node % sides_[axis];
  return place;
}

std::int64_t Grid::cables() const {
  const std::int64_t nodes = node_count(sides_);
  std::int64_t total = 0;
  for (const int side : sides_) total += nodes / side * (closes(side) ? side : side - 1);
  return total;
}

int Grid::diameter() const {
  int total = 0;
  for (const int side : sides_) total += wraps_ ? side / 2 : side - 1;
  return total;
}

// Cut across the longest axis. An odd side leaves a middle layer, which is halved in the same way.
std::optional<double> Grid::bisection_width() const {
  Shape sides = sides_;
  std::ranges::sort(sides, std::greater{});
  // Around a side of three, one cable more is cut than along a side of two; which cut is least then has no rule.
  const bool mixed = wraps_ && sides[0] % 2 == 1 && std::ranges::count(sides, 2) > 0;
  if (mixed) return std::nullopt;
  std::int64_t width = 0, layer = node_count(sides);
  for (const int side : sides) {
    if (side == 1) break;
    layer /= side;
    width += layer * (closes(side) ? 2 : 1);
    if (side % 2 == 0) break;
  }
  return width;
}

}  // namespace platforms
