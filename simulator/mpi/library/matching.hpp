#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "simulator/mpi/library/error.hpp"

namespace simulator::mpi {

/// What a message is matched by. `source` is a member of the communicator. A receive's may hold wildcards.
struct Envelope {
  int context = 0, source = 0;
  std::int64_t tag = 0;

  auto operator<=>(const Envelope&) const = default;
  bool has_wildcard() const { return source == MPI_ANY_SOURCE || tag == MPI_ANY_TAG; }
  bool accepts(const Envelope& message) const {
    return context == message.context && (source == MPI_ANY_SOURCE || source == message.source) &&
           (tag == MPI_ANY_TAG || tag == message.tag);
  }
};

/// Sends or receives that wait at one rank for their other half. The oldest that fits is found without a search
/// through the others, unless a wildcard asks.
template <class Half>
class MatchQueue {
 public:
  /// Orders all that were ever added.
  using Ticket = std::uint64_t;
  struct Entry {
    Envelope envelope;
    Half half;
  };

  Ticket add(const Envelope& envelope, Half half) {
    by_age_.emplace_hint(by_age_.end(), ++last_, Entry{envelope, std::move(half)});
    by_envelope_.emplace(envelope, last_);
    wildcards_ += envelope.has_wildcard();
    return last_;
  }

  /// Among sends: the oldest that the receive's envelope accepts.
  std::optional<Ticket> find_accepted_by(const Envelope& wanted) const {
    if (!wanted.has_wildcard()) return oldest_with(wanted);
    for (const auto& [ticket, entry] : by_age_)
      if (wanted.accepts(entry.envelope)) return ticket;
    return std::nullopt;
  }

  /// Among receives: the oldest that accepts the message.
  std::optional<Ticket> find_accepting(const Envelope& message) const {
    std::optional<Ticket> oldest = oldest_with(message);
    if (wildcards_ == 0) return oldest;
    const auto [context, source, tag] = message;
    for (const Envelope& wanted : {Envelope{context, MPI_ANY_SOURCE, tag}, Envelope{context, source, MPI_ANY_TAG},
                                   Envelope{context, MPI_ANY_SOURCE, MPI_ANY_TAG}})
      if (const auto ticket = oldest_with(wanted); ticket && (!oldest || *ticket < *oldest)) oldest = ticket;
    return oldest;
  }

  /// Calls `visit(envelope, half)` for each, the oldest first.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [ticket, entry] : by_age_) visit(entry.envelope, entry.half);
  }

  Ticket last_ticket() const { return last_; }
  bool holds(Ticket ticket) const { return by_age_.contains(ticket); }
  const Entry& operator[](Ticket ticket) const { return by_age_.at(ticket); }

  Entry take(Ticket ticket) {
    Entry entry = std::move(by_age_.extract(ticket).mapped());
    by_envelope_.erase({entry.envelope, ticket});
    wildcards_ -= entry.envelope.has_wildcard();
    return entry;
  }

 private:
  std::optional<Ticket> oldest_with(const Envelope& envelope) const {
    const auto first = by_envelope_.lower_bound({envelope, 0});
    if (first == by_envelope_.end() || first->first != envelope) return std::nullopt;
    return first->second;
  }

  std::map<Ticket, Entry> by_age_;
  std::set<std::pair<Envelope, Ticket>> by_envelope_;
  Ticket last_ = 0;
  int wildcards_ = 0;
};

}  // namespace simulator::mpi
