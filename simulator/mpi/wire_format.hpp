#pragma once

#include <functional>
#include <span>

#include "simulator/api/processor.hpp"

namespace simulator {

/// What the receiver of a message must know beforehand.
struct WireFormat {
  /// The most numbers that `Buffer::write` gives in this run.
  int longest = 0;
  /// The reverse of `Buffer::write`.
  std::function<Payload(std::span<const double>)> read;
};

}  // namespace simulator
