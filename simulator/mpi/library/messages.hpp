#pragma once

#include "simulator/core/run.hpp"
#include "simulator/mpi/library/communicator.hpp"
#include "simulator/mpi/library/matching.hpp"
#include "simulator/mpi/library/request.hpp"

namespace simulator::mpi {

/// Who posts half a message, when, and from which call.
struct PostContext {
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
struct PostedSend {
  Rank from = 0;
  Data data;
  Message* message = nullptr;
  /// When it was posted. A probe's critical path continues from there.
  Timestamp posted;
  /// Null unless it is the program's own message.
  std::shared_ptr<const Datatype> type;
  int site = no_site;
  History history;
  RequestPointer send;
  bool is_synchronous = false;
};

struct PostedReceive {
  RequestPointer request;
  History history;
};

struct Mailbox {
  MatchQueue<PostedReceive> posted;
  MatchQueue<PostedSend> unexpected;
};

double words_in(std::size_t bytes);

RequestPointer post_send(const PostContext& context, Rank to, const Envelope& envelope, Data data, SendMode mode,
                         std::shared_ptr<const Datatype> type = nullptr, platforms::WordFloor floor = {});
/// Without a buffer, the data stays with the request.
RequestPointer post_receive(const PostContext& context, const Envelope& wanted, const Buffer* buffer = nullptr,
                            bool is_blocking = false);
/// Receives a message that a probe has taken from the mailbox.
RequestPointer receive_probed(const PostContext& context, MatchQueue<PostedSend>::Entry sent, const Buffer& buffer);
MPI_Status status_of(const MatchQueue<PostedSend>::Entry& sent);

/// The time of a one-sided message, which needs no other half. The request is the context's.
RequestPointer post_transfer(const PostContext& context, Rank from, Rank to, std::size_t bytes);

}  // namespace simulator::mpi
