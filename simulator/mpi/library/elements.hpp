#pragma once

#include <smpi/smpi.h>

#include <cstddef>
#include <span>
#include <string_view>

#include "simulator/mpi/checks/layout.hpp"

namespace simulator::mpi {

enum class Arithmetic { max, min, sum, prod, land, lor, lxor, band, bor, bxor, maxloc, minloc, replace, no_op };

/// A predefined datatype.
struct Element {
  MPI_Datatype handle;
  std::string_view name;
  /// In a message, and in memory, where a pair such as MPI_DOUBLE_INT has padding.
  std::size_t size, extent, alignment;
  /// The bytes of a pair's value and where its index lies in memory. For other types both are `size`.
  std::size_t value_size, index_offset;
  /// Does `right[i] = left[i] op right[i]` in a message, and says whether the operation applies to this type.
  bool (*combine)(Arithmetic op, const std::byte* left, std::byte* right, std::size_t count);
  /// What its value and a pair's index are made of. A complex number is two scalars.
  Scalar value, index;
  std::size_t scalar_size;
};

std::span<const Element> all_elements();

}  // namespace simulator::mpi
