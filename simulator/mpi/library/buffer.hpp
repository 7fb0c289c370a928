#pragma once

#include <memory>
#include <string>

#include "simulator/mpi/library/data.hpp"
#include "simulator/mpi/library/datatype.hpp"
#include "simulator/mpi/library/dummy_memory.hpp"

namespace simulator::mpi {

/// What is known of the memory that a buffer lies in.
struct Allocation {
  /// Of the variable or the block on the heap.
  MPI_Aint begin = PTRDIFF_MIN, end = PTRDIFF_MAX;
  /// The program's name for it, and the layout of what it holds from `pointer` on. Each may be empty.
  std::string_view name, layout;
  MPI_Aint pointer = 0;
  /// It belongs to another rank, so none of it may be used.
  bool is_foreign = false;

  bool is_known() const { return end != PTRDIFF_MAX; }
  /// If the layout repeats as far as that address.
  Scalar scalar_at(MPI_Aint address) const {
    const auto size = std::ssize(layout);
    return static_cast<Scalar>(layout[((address - pointer) % size + size) % size]);
  }
};

/// So many items of a datatype in the program's memory.
class Buffer {
 public:
  Buffer() = default;
  /// Checks the three as arguments of a call.
  Buffer(const void* start, MPI_Aint count, MPI_Datatype type);

  /// The same number of items, starting so many bytes or items further on.
  Buffer moved_by_bytes(MPI_Aint bytes) const;
  Buffer moved_by(MPI_Aint items) const { return moved_by_bytes(items * type_->map.extent()); }
  /// For a piece whose displacement may lead to another of the rank's allocations, which programs get away with.
  Buffer in_any_allocation() const;
  Buffer with_count(MPI_Aint count) const;
  MPI_Aint moved_start(MPI_Aint items) const { return start_ + items * type_->map.extent(); }

  /// From its lowest byte to the one after its highest.
  std::pair<MPI_Aint, MPI_Aint> hull() const;
  bool is_within_allocation() const;
  const Allocation& allocation() const { return allocation_; }
  MPI_Aint count() const { return count_; }
  const std::shared_ptr<const Datatype>& type() const { return type_; }
  std::size_t size() const { return count_ == 0 ? 0 : count_ * type_->map.size(); }
  /// Such as `16 bytes (4 MPI_INT)`.
  std::string describe() const;

  /// Whether all of it comes from meshmul_dummy_buffer. Then nothing of it is read, written or checked.
  bool is_dummy() const { return is_dummy_; }

  Data pack() const;
  /// The same, but borrowed if it can be.
  Data view() const;
  /// Fills it from the start. More than fits is an error, which names `source` as the rank that sent it.
  void unpack(const Data& data, int source) const;
  /// Fills it with as much as fits.
  void fill(const Data& data) const;

  /// Calls `visit(address, size, position)` for each stretch of memory that the first `bytes` of it take, with its
  /// position in the message. What lies outside the allocation is left out, so that the run can go on.
  template <class Visit>
  void for_each_stretch(std::size_t bytes, const Visit& visit) const {
    if (bytes == 0 || is_dummy_) return;
    std::size_t position = 0;
    const auto visit_within = [&](MPI_Aint offset, std::size_t size) {
      const MPI_Aint start = start_ + offset, first = std::max(start, allocation_.begin),
                     end = std::min(start + static_cast<MPI_Aint>(size), allocation_.end);
      if (first < end && !(has_dummy_parts_ && is_dummy_memory(first)))
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        visit(reinterpret_cast<std::byte*>(first), end - first, position + (first - start));
      position += size;
    };
    const TypeMap& map = type_->map;
    if (map.is_dense()) return visit_within(map.runs()[0].offset, bytes);
    for (MPI_Aint item = 0;; item += map.extent())
      for (const TypeMap::Run& run : map.runs()) {
        visit_within(item + run.offset, std::min(bytes - position, run.size));
        if (position == bytes) return;
      }
  }

  /// For memory that is not the program's, which needs no checks.
  static Buffer at_address(MPI_Aint start, MPI_Aint count, std::shared_ptr<const Datatype> type);

 private:
  void find_dummy_parts();

  MPI_Aint start_ = 0, count_ = 0;
  std::shared_ptr<const Datatype> type_;
  Allocation allocation_;
  bool is_dummy_ = false, has_dummy_parts_ = false;
};

bool is_in_place(const void* start);
/// 0 for MPI_BOTTOM.
MPI_Aint address_of(const void* place);

}  // namespace simulator::mpi
