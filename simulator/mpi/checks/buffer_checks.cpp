#include "simulator/mpi/checks/checks.hpp"

#include <sys/mman.h>

#include <cerrno>

#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

bool may_hold(Scalar own, Scalar given) {
  return own == given || own == Scalar::anything || given == Scalar::anything ||
         (own == Scalar::enumeration && (given == Scalar::int32 || given == Scalar::uint32));
}

bool is_one_scalar(std::string_view layout) {
  return layout.find_first_not_of(static_cast<char>(Scalar::continued), 1) == std::string_view::npos;
}

// Programs use MPI_CHAR for MPI_BYTE. It is taken for a mistake only where the count seems to be of numbers.
bool counts_bytes(const Buffer& buffer) {
  const Allocation& allocation = buffer.allocation();
  const auto size = std::ssize(allocation.layout), bytes = static_cast<MPI_Aint>(buffer.size());
  const bool is_length_of_array =
      allocation.is_known() && bytes * size == allocation.end - allocation.begin && bytes > size;
  return !is_one_scalar(allocation.layout) || (bytes % size == 0 && !is_length_of_array);
}

/// What the buffer holds at the first place where its datatype says otherwise, and what that says.
std::optional<std::pair<Scalar, Scalar>> first_misfit(const Buffer& buffer) {
  const Allocation& allocation = buffer.allocation();
  const Datatype& type = *buffer.type();
  const Element* const element = type.map.only_element();
  if (element && element->handle == MPI_AINT && allocation.layout[0] == static_cast<char>(Scalar::pointer)) return {};
  const bool is_plainly_right = element && element->size == allocation.layout.size() && type.map.is_dense() &&
                                element->size == element->scalar_size && buffer.moved_start(0) == allocation.pointer &&
                                type.map.true_lower() == 0 && allocation.layout[0] == static_cast<char>(element->value);
  if (is_plainly_right) return {};
  // A pointer to a field or a header may stand for more, so what follows is known only in an array of numbers.
  const auto size_known = std::ssize(allocation.layout);
  const bool repeats =
      is_one_scalar(allocation.layout) && type.signature.size() == 1 && (!type.has_addresses || allocation.is_known());
  const bool as_bytes = element && element->size == 1 && counts_bytes(buffer);
  std::optional<std::pair<Scalar, Scalar>> misfit;
  constexpr std::size_t scalars_of_pattern = 16;
  std::size_t budget = !repeats ? size_known : type.map.is_dense() ? 1 : scalars_of_pattern;
  for (MPI_Aint item = 0; item < buffer.count() && budget > 0 && !misfit; ++item)
    type.map.for_each_scalar([&](MPI_Aint offset, Scalar given, std::size_t size, std::size_t count) {
      for (std::size_t at = 0; at < count && budget > 0 && !misfit; ++at, --budget) {
        const MPI_Aint address = buffer.moved_start(item) + offset + static_cast<MPI_Aint>(at * size);
        const Scalar own = allocation.scalar_at(address);
        if (!repeats && (address < allocation.pointer || address >= allocation.pointer + size_known)) continue;
        if (own == Scalar::pointer || !(as_bytes || may_hold(own, given))) misfit = {own, given};
      }
      return budget > 0 && !misfit;
    });
  return misfit;
}

void check_type(const Buffer& buffer) {
  const auto misfit = buffer.allocation().layout.empty() ? std::nullopt : first_misfit(buffer);
  if (!misfit) return;
  const auto [own, given] = *misfit;
  const std::string& type = buffer.type()->name;
  if (own == Scalar::pointer || own == Scalar::pointer_field)
    report(mistake::address, here(),
           fmt::format("it would transfer a pointer in {}, and not the data that this points to", name_of(buffer)));
  else
    report(mistake::datatype, here(),
           fmt::format("{} holds {} where {} says {}", name_of(buffer), in_words(own),
                       type.empty() ? "the datatype" : type, in_words(given)));
}

bool is_mapped(MPI_Aint address) {
  unsigned char is_resident = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return self().holds(address) || mincore(reinterpret_cast<void*>(address & -getpagesize()), 1, &is_resident) == 0 ||
         errno != ENOMEM;
}

void check_bounds(const Buffer& buffer) {
  const Allocation& allocation = buffer.allocation();
  const auto [first, end] = buffer.hull();
  if (!allocation.is_known() && !(is_mapped(first) && is_mapped(end - 1)))
    fail(MPI_ERR_BUFFER, "{} is not memory that this rank has", name_of(buffer));
  if (buffer.is_within_allocation()) return;
  const auto bytes = [](MPI_Aint count) { return fmt::format("{} byte{}", count, count == 1 ? "" : "s"); };
  const std::string whose = name_of(buffer);
  report(buffer.type()->map.is_dense() ? mistake::overrun : mistake::derived_overrun, here(),
         allocation.is_foreign ? fmt::format("{} lies outside all that this rank has allocated", whose)
         : first < allocation.begin
             ? fmt::format("it begins {} before the start of {}", bytes(allocation.begin - first), whose)
             : fmt::format("it runs {} past the end of {}, which has {}", bytes(end - allocation.end), whose,
                           bytes(allocation.end - allocation.begin)));
}

}  // namespace

std::string name_of(const Buffer& buffer) {
  const std::string_view name = buffer.allocation().name;
  return name.empty() ? "the buffer" : fmt::format("`{}`", name);
}

void check_buffer(const Buffer& buffer, Access access) {
  if (access != Access::expose) check_type(buffer);
  check_bounds(buffer);
}

}  // namespace simulator::mpi
