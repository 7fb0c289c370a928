#pragma once

#include <vector>

#include "simulator/core/timestamp.hpp"

namespace simulator {

/// Where in its program a message or a computation comes from.
struct Origin {
  /// Index into `Trace::frames`.
  int frame = 0;
  int site = no_site;
};

/// A message, as the network and the ledger see it.
struct Transfer {
  Rank from = 0, to = 0;
  Origin origin;
  double words = 0, start = 0;
  platforms::RouteCost cost;
  /// Of a pipe: all its members, from `from` to `to`.
  const std::vector<Rank>* members = nullptr;
  std::shared_ptr<const Buffer> buffer;
  /// Up to its start, and once it has arrived up to its end.
  Timestamp stamp;

  double time_alone() const { return cost.time(words); }
};

/// What a message's start may continue from, in order of precedence on a tie.
enum Trigger { senders_posting, senders_port, receivers_posting, receivers_port };

}  // namespace simulator
