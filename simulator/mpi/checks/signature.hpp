#pragma once

#include <optional>
#include <utility>

#include "simulator/mpi/checks/mistakes.hpp"
#include "simulator/mpi/library/buffer.hpp"

// Type signatures: the sequence of scalars that a buffer sends or expects.
namespace simulator::mpi {

/// The first two scalars that differ within so many bytes. Bytes and packed data match anything.
std::optional<std::pair<Scalar, Scalar>> first_difference(const Datatype& one, const Datatype& other,
                                                          std::size_t bytes);

/// Whether both have the same size and the same scalars, as the parts of a collective must.
bool have_same_signature(const Buffer& one, const Buffer& other);

}  // namespace simulator::mpi
