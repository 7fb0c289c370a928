#include "simulator/mpi/checks/checks.hpp"

#include <cstring>

#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

/// No address has these bits.
constexpr int address_bits = 48;
constexpr MPI_Aint disabled = MPI_Aint{0x5a} << address_bits;

bool has_disabled_any = false;

/// Puts `change(place, pointer)` at each place where a pointer could begin.
template <class Change>
void change_pointers(std::byte* start, std::size_t size, const Change& change) {
  for (std::byte* place = start; place + sizeof(MPI_Aint) <= start + size; ++place) {
    MPI_Aint pointer = 0;
    std::memcpy(&pointer, place, sizeof pointer);
    if (const MPI_Aint changed = change(address_of(place), pointer); changed != pointer)
      std::memcpy(place, &changed, sizeof changed);
  }
}

}  // namespace

void disable_foreign_pointers(const Buffer& buffer, int site) {
  const Allocation& allocation = buffer.allocation();
  if (allocation.layout.find(static_cast<char>(Scalar::pointer_field)) == std::string_view::npos) return;
  buffer.for_each_stretch(buffer.size(), [&](std::byte* start, std::size_t size, std::size_t /*position*/) {
    change_pointers(start, size, [&](MPI_Aint place, MPI_Aint pointer) {
      if (allocation.scalar_at(place) != Scalar::pointer_field ||
          owner_of(pointer).value_or(self().rank) == self().rank)
        return pointer;
      self().pointer_received_at = site;
      has_disabled_any = true;
      return pointer + disabled;
    });
  });
}

bool has_disabled_pointers() { return has_disabled_any; }

void restore_foreign_pointers(const Data& data) {
  if (!has_disabled_any) return;
  change_pointers(data.start(), data.size(), [](MPI_Aint /*place*/, MPI_Aint pointer) {
    return pointer >> address_bits == disabled >> address_bits && owner_of(pointer - disabled) ? pointer - disabled
                                                                                               : pointer;
  });
}

}  // namespace simulator::mpi
