// Stands in for the C library's sort and search, to count their comparisons.
#include <cstdlib>

#include "simulator/mpi/counting/counters.hpp"

namespace {

using Order = int (*)(const void*, const void*);
using OrderWithContext = int (*)(const void*, const void*, void*);

// `(a > b) - (a < b)` is one comparison. A comparator with more flops does real work, so all count.
template <class Compare>
int counted_comparison(const Compare& compare) {
  constexpr std::uint64_t three_way_flops = 3;
  const std::uint64_t before = meshmul_counted_flops;
  const int order = compare();
  if (meshmul_counted_flops - before <= three_way_flops) meshmul_counted_flops = before + 1;
  return order;
}

}  // namespace

extern "C" {

void meshmul_qsort_r(void* base, std::size_t count, std::size_t size, OrderWithContext order, void* context) {
  struct Sort {
    OrderWithContext order;
    void* context;
  } sort{order, context};
  const auto counted = [](const void* left, const void* right, void* place) {
    const Sort& own = *static_cast<Sort*>(place);
    return counted_comparison([&] { return own.order(left, right, own.context); });
  };
  qsort_r(base, count, size, counted, &sort);
}

void meshmul_qsort(void* base, std::size_t count, std::size_t size, Order order) {
  const auto plain = [](const void* left, const void* right, void* own) {
    return (*static_cast<Order*>(own))(left, right);
  };
  meshmul_qsort_r(base, count, size, plain, static_cast<void*>(&order));
}

void* meshmul_bsearch(const void* key, const void* base, std::size_t count, std::size_t size, Order order) {
  struct Search {
    const void* key;
    Order order;
  } const search{key, order};
  return std::bsearch(&search, base, count, size, [](const void* place, const void* element) {
    const Search& own = *static_cast<const Search*>(place);
    return counted_comparison([&] { return own.order(own.key, element); });
  });
}
}
