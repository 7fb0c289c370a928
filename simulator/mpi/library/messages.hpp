#pragma once

#include "simulator/core/run.hpp"
#include "simulator/mpi/library/communicator.hpp"
#include "simulator/mpi/library/matching.hpp"
#include "simulator/mpi/library/request.hpp"

namespace simulator::mpi {

/// Who posts half a message, when, and from which call.
struct Poster {
  Rank rank;
  const Timestamp& now;
  Origin origin;
  const History& history;
};

enum class SendMode {
  standard,
  /// A standard send whose caller does nothing else meanwhile.
  blocking,
  synchronous,
  /// A standard send from the attached buffer, which only MPI_Buffer_detach waits for.
  buffered
};

/// A message that has been sent and not yet matched.
struct Letter {
  Rank from = 0;
  Data data;
  Message* message = nullptr;
  /// For a probe, whose path goes through the sending.
  Timestamp posted;
  /// Null unless it is the program's own message.
  std::shared_ptr<const Datatype> type;
  int site = no_site;
  History history;
  RequestPointer send;
  bool is_synchronous = false;
};

struct Receipt {
  RequestPointer request;
  Timestamp posted;
  int site = no_site;
  History history;
};

struct Mailbox {
  MatchQueue<Letter> letters;
  MatchQueue<Receipt> receipts;
};

RequestPointer post_send(const Poster& poster, Rank to, const Envelope& envelope, Data data, SendMode mode,
                         std::shared_ptr<const Datatype> type = nullptr);
/// Without a buffer, the data stays with the request.
RequestPointer post_receive(const Poster& poster, const Envelope& wanted, std::optional<Buffer> buffer);
/// Receives a message that a probe has taken from the mailbox.
RequestPointer receive_letter(const Poster& poster, MatchQueue<Letter>::Entry letter, const Buffer& buffer);
MPI_Status status_of(const MatchQueue<Letter>::Entry& letter);

/// The time of a one-sided message, which needs no other half. The request is the poster's.
RequestPointer post_transfer(const Poster& poster, Rank from, Rank to, std::size_t bytes);

}  // namespace simulator::mpi
