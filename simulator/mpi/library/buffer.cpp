#include "simulator/mpi/library/buffer.hpp"

#include <cstring>

#include "simulator/mpi/checks/checks.hpp"
#include "simulator/mpi/checks/memory_map.hpp"

namespace simulator::mpi {

namespace {

/// Whether it is a struct with a field that begins before the offset, and ends after it.
bool has_field_across(const Datatype& type, MPI_Aint offset) {
  const auto& [combiner, lengths, starts, types] = type.recipe;
  for (std::size_t at = 0; combiner == MPI_COMBINER_STRUCT && at < types.size(); ++at)
    if (types[at]->map.is_dense() && starts[at] < offset &&
        offset < starts[at] + lengths[at + 1] * types[at]->map.extent())
      return true;
  return false;
}

}  // namespace

// NOLINTBEGIN(performance-no-int-to-ptr)
bool is_in_place(const void* start) { return start == MPI_IN_PLACE; }
MPI_Aint address_of(const void* place) { return place == MPI_BOTTOM ? 0 : reinterpret_cast<MPI_Aint>(place); }
// NOLINTEND(performance-no-int-to-ptr)

Buffer::Buffer(const void* start, MPI_Aint count, MPI_Datatype type)
    : start_(address_of(start)), count_(count), type_(datatypes()[type]) {
  if (count < 0) fail(MPI_ERR_COUNT, "the count is {}, and must not be negative", count);
  if (!type_->is_committed) fail(MPI_ERR_TYPE, "the datatype has not been committed with MPI_Type_commit");
  if (is_in_place(start)) fail(MPI_ERR_BUFFER, "MPI_IN_PLACE is not allowed for this buffer on this rank");
  if (!start && size() > 0 && type_->map.true_lower() == 0)
    fail(MPI_ERR_BUFFER, "the buffer for {} is a null pointer", describe());
  const TypeMap& map = type_->map;
  if (map.size() == 0) return;
  const MPI_Aint first = start_ + map.true_lower(), end = first + map.true_extent();
  find_dummy_parts();
  if (has_dummy_parts_) return;
  allocation_ = allocation_of(start_, first, map);
  if (!type_->has_addresses) return;
  // Textbooks make one datatype of several variables, by the differences of their addresses.
  if ((first < allocation_.begin || end > allocation_.end) && !has_field_across(*type_, allocation_.end - start_))
    allocation_ = {};
}

Buffer Buffer::at_address(MPI_Aint start, MPI_Aint count, std::shared_ptr<const Datatype> type) {
  Buffer buffer;
  buffer.start_ = start;
  buffer.count_ = count;
  buffer.type_ = std::move(type);
  buffer.find_dummy_parts();
  return buffer;
}

// Only a datatype with addresses can lead from one allocation to another.
void Buffer::find_dummy_parts() {
  const auto& runs = type_->map.runs();
  const auto parts = std::span(runs).first(type_->has_addresses ? runs.size() : std::min<std::size_t>(runs.size(), 1));
  const auto dummies =
      std::ranges::count_if(parts, [this](const auto& run) { return is_dummy_memory(start_ + run.offset); });
  has_dummy_parts_ = dummies > 0;
  is_dummy_ = has_dummy_parts_ && dummies == std::ssize(parts);
}

Buffer Buffer::moved_by_bytes(MPI_Aint bytes) const {
  Buffer moved = *this;
  moved.start_ += bytes;
  return moved;
}

bool Buffer::is_within_allocation() const {
  const auto [first, end] = hull();
  return size() == 0 || (first >= allocation_.begin && end <= allocation_.end);
}

Buffer Buffer::in_any_allocation() const {
  if (is_within_allocation()) return *this;
  Buffer elsewhere = *this;
  elsewhere.allocation_ = allocation_of(start_, hull().first, type_->map);
  return elsewhere.allocation_.is_known() && elsewhere.is_within_allocation() ? elsewhere : *this;
}

Buffer Buffer::with_count(MPI_Aint count) const {
  Buffer longer = *this;
  longer.count_ = count;
  return longer;
}

std::pair<MPI_Aint, MPI_Aint> Buffer::hull() const {
  const TypeMap& map = type_->map;
  const MPI_Aint first = start_ + map.true_lower(), to_last = (count_ - 1) * map.extent();
  return {first + std::min<MPI_Aint>(to_last, 0), first + std::max<MPI_Aint>(to_last, 0) + map.true_extent()};
}

std::string Buffer::describe() const {
  if (!type_) return "0 bytes";
  return fmt::format("{} bytes ({} {})", size(), count_, type_->name.empty() ? "of a derived type" : type_->name);
}

Data Buffer::pack() const {
  if (size() == 0 || is_dummy_) return Data::dummy(size());
  Data data(size());
  if (has_dummy_parts_ || !is_within_allocation()) std::memset(data.start(), 0, size());
  for_each_stretch(size(), [&](const std::byte* from, std::size_t size, std::size_t position) {
    std::memcpy(data.start() + position, from, size);
  });
  restore_foreign_pointers(data);
  return data;
}

Data Buffer::view() const {
  if (size() == 0 || is_dummy_ || !type_->map.is_dense() || !is_within_allocation() || has_disabled_pointers())
    return pack();
  return Data::borrowed(reinterpret_cast<std::byte*>(hull().first), size());  // NOLINT(performance-no-int-to-ptr)
}

void Buffer::fill(const Data& data) const {
  if (data.is_dummy()) return;
  for_each_stretch(std::min(size(), data.size()), [&](std::byte* to, std::size_t size, std::size_t position) {
    std::memmove(to, data.start() + position, size);
  });
}

void Buffer::unpack(const Data& data, int source) const {
  fill(data);
  if (data.size() > size())
    fail(MPI_ERR_TRUNCATE, "rank {} sends {} bytes, but there is room for only {}", source, data.size(), describe());
}

}  // namespace simulator::mpi
