#pragma once

#include <cstdint>
#include <map>
#include <memory>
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

  Ticket add(Entry&& entry) {
    if (!oldest_ && (!others_ || others_->by_age.empty())) {
      oldest_ = std::move(entry);
      return oldest_ticket_ = ++last_;
    }
    if (!others_) others_ = std::make_unique<Others>();
    others_->by_envelope.emplace(entry.envelope, ++last_);
    others_->wildcards += entry.envelope.has_wildcard();
    others_->by_age.emplace_hint(others_->by_age.end(), last_, std::move(entry));
    return last_;
  }

  /// Among sends: the oldest that the receive's envelope accepts.
  std::optional<Ticket> find_accepted_by(const Envelope& wanted) const {
    if (oldest_ && wanted.accepts(oldest_->envelope)) return oldest_ticket_;
    if (!others_) return std::nullopt;
    if (!wanted.has_wildcard()) return oldest_with(wanted);
    for (const auto& [ticket, entry] : others_->by_age)
      if (wanted.accepts(entry.envelope)) return ticket;
    return std::nullopt;
  }

  /// Among receives: the oldest that accepts the message.
  std::optional<Ticket> find_accepting(const Envelope& message) const {
    if (oldest_ && oldest_->envelope.accepts(message)) return oldest_ticket_;
    if (!others_) return std::nullopt;
    std::optional<Ticket> oldest = oldest_with(message);
    if (others_->wildcards == 0) return oldest;
    const auto [context, source, tag] = message;
    for (const Envelope& wanted : {Envelope{context, MPI_ANY_SOURCE, tag}, Envelope{context, source, MPI_ANY_TAG},
                                   Envelope{context, MPI_ANY_SOURCE, MPI_ANY_TAG}})
      if (const auto ticket = oldest_with(wanted); ticket && (!oldest || *ticket < *oldest)) oldest = ticket;
    return oldest;
  }

  /// Calls `visit(envelope, half)` for each, the oldest first.
  template <class Visit>
  void for_each(const Visit& visit) const {
    if (oldest_) visit(oldest_->envelope, oldest_->half);
    if (!others_) return;
    for (const auto& [ticket, entry] : others_->by_age) visit(entry.envelope, entry.half);
  }

  Ticket last_ticket() const { return last_; }
  bool holds(Ticket ticket) const { return is_oldest(ticket) || (others_ && others_->by_age.contains(ticket)); }
  const Entry& operator[](Ticket ticket) const { return is_oldest(ticket) ? *oldest_ : others_->by_age.at(ticket); }

  Entry take(Ticket ticket) {
    const bool was_oldest = is_oldest(ticket);
    Entry entry = std::move(was_oldest ? *oldest_ : others_->by_age.at(ticket));
    if (was_oldest) return oldest_.reset(), entry;
    others_->by_age.erase(ticket);
    others_->by_envelope.erase({entry.envelope, ticket});
    others_->wildcards -= entry.envelope.has_wildcard();
    return entry;
  }

 private:
  struct Others {
    std::map<Ticket, Entry> by_age;
    std::set<std::pair<Envelope, Ticket>> by_envelope;
    int wildcards = 0;
  };

  bool is_oldest(Ticket ticket) const { return oldest_ && ticket == oldest_ticket_; }
  std::optional<Ticket> oldest_with(const Envelope& envelope) const {
    const auto first = others_->by_envelope.lower_bound({envelope, 0});
    if (first == others_->by_envelope.end() || first->first != envelope) return std::nullopt;
    return first->second;
  }

  Ticket last_ = 0, oldest_ticket_ = 0;
  std::unique_ptr<Others> others_;
  /// One that came to an empty queue, as most do.
  std::optional<Entry> oldest_;
};

}  // namespace simulator::mpi
