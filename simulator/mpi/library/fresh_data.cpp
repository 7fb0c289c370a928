#include "simulator/mpi/library/fresh_data.hpp"

#include <string_view>
#include <utility>

namespace simulator::mpi {
namespace {

boost::icl::interval<MPI_Aint>::type range_of(const void* start, std::size_t size) {
  return boost::icl::interval<MPI_Aint>::right_open(address_of(start), address_of(start) + static_cast<MPI_Aint>(size));
}

}  // namespace

void FreshData::note_receive(const Buffer& buffer, std::size_t bytes) {
  buffer.for_each_stretch(std::min(bytes, buffer.size()), [&](const std::byte* start, std::size_t size, std::size_t) {
    received_.add(range_of(start, size));
  });
}

platforms::WordFloor FreshData::floor_of_send(const Buffer& buffer, const Data& data) {
  if (data.size() == 0) return {};
  if (data.is_dummy()) return floor_;  // as for the built-in algorithms
  double received = 0;
  buffer.for_each_stretch(data.size(), [&](const std::byte* start, std::size_t size, std::size_t) {
    const auto range = range_of(start, size);
    for (auto [part, end] = received_.equal_range(range); part != end; ++part)
      received += static_cast<double>(length(*part & range));
    received_.subtract(range);
  });
  const std::size_t hash = std::hash<std::string_view>()({reinterpret_cast<const char*>(data.start()), data.size()});
  const bool has_changed = std::exchange(sent_.try_emplace(buffer.hull(), hash).first->second, hash) != hash;
  return {.word_load = floor_.word_load * (has_changed ? 1 : received / static_cast<double>(data.size()))};
}

}  // namespace simulator::mpi
