#pragma once

#include "simulator/mpi/library/buffer.hpp"

// What can be wrong with one buffer by itself.
namespace simulator::mpi {

enum class Access {
  read,
  write,
  /// Of a window's memory, which any call may also use.
  expose
};

/// Reports a buffer of the present call that holds addresses, has another type than its datatype, or is too short.
void check_buffer(const Buffer& buffer, Access access);

/// The ranks share a process, so a pointer within a struct that was received would still lead to its sender's memory.
/// This makes it lead nowhere, as under a real MPI, until it returns to its owner. `site` is the receive.
void disable_foreign_pointers(const Buffer& buffer, int site);

/// Such as "`a`", or `the buffer`.
std::string name_of(const Buffer& buffer);

}  // namespace simulator::mpi
