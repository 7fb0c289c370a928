#include "simulator/mpi/library/topology.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "simulator/mpi/library/error.hpp"

namespace simulator::mpi {

int Cartesian::members() const {
  int count = 1;
  for (const int side : sides)
    if (side < 1 || __builtin_mul_overflow(count, side, &count))
      fail(MPI_ERR_DIMS, "no grid has the sides {}", fmt::join(sides, ", "));
  return count;
}

std::vector<int> Cartesian::place_of(int member) const {
  std::vector<int> place(sides.size());
  for (int axis = axes() - 1; axis >= 0; member /= sides[axis--]) place[axis] = member % sides[axis];
  return place;
}

int Cartesian::member_at(std::span<const int> place) const {
  int member = 0;
  for (int axis = 0; axis < axes(); ++axis) {
    const int side = sides[axis], wrapped = (place[axis] % side + side) % side;
    if (wrapped != place[axis] && !wraps[axis]) return MPI_PROC_NULL;
    member = member * side + wrapped;
  }
  return member;
}

int Cartesian::shifted(int member, int axis, int steps) const {
  if (axis < 0 || axis >= axes()) fail(MPI_ERR_DIMS, "the direction is {}, but the grid has {} axes", axis, axes());
  int stride = 1;
  for (int later = axis + 1; later < axes(); ++later) stride *= sides[later];
  const int side = sides[axis], here = member / stride % side, there = here + steps;
  if (there >= 0 && there < side) return member + steps * stride;
  return wraps[axis] ? member + ((there % side + side) % side - here) * stride : MPI_PROC_NULL;
}

std::vector<int> Graph::neighbours_of(int member) const {
  if (member < 0 || member >= std::ssize(ends)) fail(MPI_ERR_RANK, "the graph has no node {}", member);
  return {edges.begin() + (member == 0 ? 0 : ends[member - 1]), edges.begin() + ends[member]};
}

Neighbours neighbours_in(const Topology& topology, int member) {
  if (const auto* neighbours = std::get_if<Neighbours>(&topology)) return *neighbours;
  if (const auto* graph = std::get_if<Graph>(&topology))
    return {graph->neighbours_of(member), graph->neighbours_of(member)};
  const auto* grid = std::get_if<Cartesian>(&topology);
  if (!grid) fail(MPI_ERR_TOPOLOGY, "the communicator has no topology");
  std::vector<int> around;
  for (int axis = 0; axis < grid->axes(); ++axis)
    for (const int step : {-1, 1}) around.push_back(grid->shifted(member, axis, step));
  return {around, around};
}

// The standard leaves "as close as possible" open. This is Open MPI's reading, so that a program prints the same there:
// each prime factor, the largest first, goes to the side that is shortest so far.
void balance_sides(int nodes, std::span<int> sides) {
  int rest = nodes;
  for (const int side : sides) {
    if (nodes < 1 || side < 0 || (side > 0 && rest % side != 0))
      fail(MPI_ERR_DIMS, "no grid of {} has the sides {}; a side to be chosen must be 0", nodes,
           fmt::join(sides, ", "));
    rest /= std::max(side, 1);
  }
  std::vector<int> chosen(std::ranges::count(sides, 0), 1), primes;
  if (chosen.empty() && rest > 1) fail(MPI_ERR_DIMS, "the sides {} do not make {}", fmt::join(sides, ", "), nodes);
  for (int factor = 2; factor <= rest / factor; ++factor)
    for (; rest % factor == 0; rest /= factor) primes.push_back(factor);
  if (rest > 1) primes.push_back(rest);
  for (; !primes.empty(); primes.pop_back()) *std::ranges::min_element(chosen) *= primes.back();
  std::ranges::sort(chosen, std::greater());
  auto next = chosen.begin();
  for (int& side : sides)
    if (side == 0) side = *next++;
}

}  // namespace simulator::mpi
