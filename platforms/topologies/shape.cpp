#include "platforms/topologies/wiring.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"

namespace platforms {

Shape parse_shape(std::string_view text, std::string_view name) {
  std::string plain = lower(text);
  if (plain.size() > 200) throw InputError("{} is {}, past the limit of 200 characters", name, in_quotes(text));
  for (const std::string_view times : {"×", "*"})
    for (auto at = plain.find(times); at != std::string::npos; at = plain.find(times))
      plain.replace(at, times.size(), 1, 'x');
  Shape shape;
  std::int64_t nodes = 1;
  for (const std::string_view side : split(plain, 'x')) {
    if (!to_number(side)) throw InputError("{} is {}; write it like 8x8 or 4x4x16", name, in_quotes(text));
    shape.push_back(static_cast<int>(parse_count(side, 1, limits::processors, fmt::format("a side of {}", name))));
    nodes = checked_count(static_cast<double>(nodes * shape.back()), 1, limits::processors,
                          fmt::format("the size of {} {}", name, in_quotes(text)));
  }
  return shape;
}

std::string format_shape(const Shape& shape) { return fmt::format("{}", fmt::join(shape, "x")); }

int node_count(const Shape& shape) { return std::reduce(shape.begin(), shape.end(), 1, std::multiplies{}); }

Shape squarest_shape(int nodes, int axes) {
  if (axes == 1) return {nodes};
  std::vector<int> divisors;
  for (int small = 1; small * small <= nodes; ++small)
    if (nodes % small == 0) divisors.insert(divisors.end(), {small, nodes / small});
  std::ranges::sort(divisors);
  Shape shape;
  for (const int longest : divisors) {
    shape = squarest_shape(nodes / longest, axes - 1);
    shape.push_back(longest);
    if (std::ranges::is_sorted(shape)) break;
  }
  return shape;
}

}  // namespace platforms
