#pragma once

#include "simulator/mpi/library/buffer.hpp"

// What can be wrong with one buffer by itself.
namespace simulator::mpi {

enum class Access {
  read,
  write,
  /// As a window's memory, which any call may also use.
  expose
};

/// Reports a buffer of the present call that holds addresses, has another type than its datatype, or is too short.
void check_buffer(const Buffer& buffer, Access access);

/// Such as "`a`", or `the buffer`.
std::string name_of(const Buffer& buffer);

}  // namespace simulator::mpi
