#include "simulator/mpi/calls/entry.hpp"

namespace simulator::mpi {
namespace {

using ProbedLetter = MatchQueue<PostedSend>::Entry;

constexpr MPI_Status status_of_nobody{MPI_PROC_NULL, MPI_ANY_TAG, MPI_SUCCESS, 0, 0};

// The room of a message is free again once it has been sent, which a program cannot count on before it is received.
void take_attached_room(const Buffer& buffer) {
  Process& process = self();
  const std::size_t room = process.attached_buffer.size();
  if (buffer.size() > room)
    fail(MPI_ERR_BUFFER, "it sends {}, and MPI_Buffer_attach gave room for {}", buffer.describe(), room);
  auto& sends = process.buffered_sends;
  if (process.buffered_bytes + buffer.size() > room || sends.size() == sends.capacity())
    std::erase_if(sends, [&](const auto& send) {
      if (send.first->is_done) process.buffered_bytes -= send.second;
      return send.first->is_done;
    });
  if (process.buffered_bytes + buffer.size() > room)
    report(mistake::buffer_full, here(),
           fmt::format("it sends {} bytes while {} wait for their receives, and MPI_Buffer_attach gave room for {}",
                       buffer.size(), process.buffered_bytes, room));
  process.buffered_bytes += buffer.size();
}

/// A send whose arguments have been checked, and that can be started any number of times.
class Send {
 public:
  Send(In data, int count, Type type, int to, int tag, MPI_Comm handle, SendMode mode, bool is_ready = false)
      : mode_(mode), is_ready_(is_ready) {
    const Communicator& comm = communicator(handle);
    buffer_ = Buffer(data, count, type);
    envelope_ = {comm.context, comm.me, non_negative(tag, "the tag", MPI_ERR_TAG)};
    if (to != MPI_PROC_NULL) to_ = comm.group->rank_of(to, "destination");
    if (to_) prefetch(&world().process(*to_).mailbox, 192), prefetch(&world().process(*to_).races);
  }

  RequestPointer operator()() const {
    if (!to_) return finished_request();
    self().buffers.claim(buffer_, Access::read);
    if (mode_ == SendMode::buffered) take_attached_room(buffer_);
    if (is_ready_ && !world().process(*to_).mailbox.posted.find_accepting(envelope_))
      report(mistake::early_send, here(), fmt::format("rank {} has not yet posted the receive", *to_));
    const Data data = buffer_.view();
    RequestPointer request = world().held
                                 ? world().held->hold(self().context(), *to_, envelope_, data, mode_, buffer_.type())
                                 : post_send(self().context(), *to_, envelope_, data, mode_, buffer_.type(),
                                             world().has_loaded_nodes ? self().fresh_data.floor_of_send(buffer_, data)
                                                                      : platforms::WordFloor());
    request->awaited.to = *to_;
    request->awaited.tag = static_cast<int>(envelope_.tag);
    if (mode_ != SendMode::buffered) return request;
    self().buffered_sends.emplace_back(request, buffer_.size());
    RequestPointer copied = finished_request();
    copied->withdraw = [request] { return request->was_cancelled = true, false; };
    return copied;
  }

 private:
  Buffer buffer_;
  Envelope envelope_;
  std::optional<Rank> to_;
  SendMode mode_;
  bool is_ready_;
};

/// The messages that a receive or a probe asks for.
struct Wanted {
  Wanted(int from, int tag, MPI_Comm handle) : envelope{communicator(handle).context, from, tag} {
    if (tag != MPI_ANY_TAG) awaited.tag = non_negative(tag, "the tag", MPI_ERR_TAG);
    if (from == MPI_ANY_SOURCE)
      awaited.from = Awaited::anybody;
    else if (!is_nobody())
      awaited.from = communicator(handle).group->rank_of(from, "source");
  }

  bool is_nobody() const { return envelope.source == MPI_PROC_NULL; }

  Envelope envelope;
  Awaited awaited;
};

class Receive {
 public:
  Receive(Out data, int count, Type type, int from, int tag, MPI_Comm comm)
      : wanted_(from, tag, comm), buffer_(data, count, type) {}

  RequestPointer operator()(bool is_blocking = false) const {
    if (wanted_.is_nobody()) return finished_request(status_of_nobody);
    self().buffers.claim(buffer_, Access::write);
    RequestPointer request = post_receive(self().context(), wanted_.envelope, &buffer_, is_blocking);
    request->awaited = wanted_.awaited;
    return request;
  }

 private:
  Wanted wanted_;
  Buffer buffer_;
};

void finish_receive(const RequestPointer& request, MPI_Status* status) {
  self().wait_without_error(*request);
  give_status(status, request->status);
  if (request->error) throw Error(*request->error);
}

void send_and_receive(const Send& send, const Receive& receive, MPI_Status* status, bool replaces = false) {
  const RequestPointer sending = send();
  if (replaces) self().buffers.end_call();
  const RequestPointer receiving = receive(true);
  self().also_awaited = sending.get();
  self().wait_without_error(*receiving);
  self().also_awaited = nullptr;
  self().wait(*sending);
  finish_receive(receiving, status);
}

Handles<MPI_Message, ProbedLetter>& probed_letters() {
  static Handles<MPI_Message, ProbedLetter> table("message", MPI_ERR_REQUEST);
  return table;
}

/// Says whether it found a message. With `taken`, that message leaves the mailbox.
bool probe(const Wanted& wanted, bool blocks, MPI_Status* status, MPI_Message* taken = nullptr) {
  if (taken) *taken = MPI_MESSAGE_NO_PROC;
  if (wanted.is_nobody()) return give_status(status, status_of_nobody), true;
  Process& process = self();
  MatchQueue<PostedSend>& unexpected = process.mailbox.unexpected;
  std::optional<MatchQueue<PostedSend>::Ticket> ticket;
  const auto has_come = [&] { return (ticket = unexpected.find_accepted_by(wanted.envelope)).has_value(); };
  process.where.awaited = wanted.awaited;
  if (blocks) process.wait_until(has_come);
  if (!blocks && !process.poll(has_come)) return false;
  process.advance_clock(unexpected[*ticket].half.posted, unexpected[*ticket].half.from);
  process.history.include(unexpected[*ticket].half.history);
  process.history.include(process.races.note_match(process.where.site, wanted.envelope,
                                                   unexpected[*ticket].envelope.source,
                                                   process.mailbox.posted.last_ticket(), process.mailbox));
  give_status(status, status_of(unexpected[*ticket]));
  if (taken) *taken = probed_letters().add(std::make_shared<ProbedLetter>(unexpected.take(*ticket)));
  return true;
}

RequestPointer receive_probed(const Buffer& buffer, MPI_Message& message) {
  if (message == MPI_MESSAGE_NO_PROC) return finished_request(status_of_nobody);
  ProbedLetter sent = std::move(*probed_letters()[message]);
  probed_letters().free(message);
  return receive_probed(self().context(), std::move(sent), claimed(buffer, Access::write));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
#define SENDS(blocking, nonblocking, persistent, blocking_mode, mode, is_ready)                             \
  ENTRY(blocking, (In data, int count, Type type, int to, int tag, MPI_Comm comm),                          \
        self().wait(*Send(data, count, type, to, tag, comm, SendMode::blocking_mode, is_ready)()));         \
  ENTRY(nonblocking, (In data, int count, Type type, int to, int tag, MPI_Comm comm, MPI_Request* request), \
        at(request) = handle_of(Send(data, count, type, to, tag, comm, SendMode::mode, is_ready)()));       \
  ENTRY(persistent, (In data, int count, Type type, int to, int tag, MPI_Comm comm, MPI_Request* request),  \
        at(request) = handle_of(nullptr, Send(data, count, type, to, tag, comm, SendMode::mode, is_ready)))
SENDS(MPI_Send, MPI_Isend, MPI_Send_init, blocking, standard, false);
SENDS(MPI_Rsend, MPI_Irsend, MPI_Rsend_init, blocking, standard, true);
SENDS(MPI_Ssend, MPI_Issend, MPI_Ssend_init, synchronous, synchronous, false);
SENDS(MPI_Bsend, MPI_Ibsend, MPI_Bsend_init, buffered, buffered, false);
#undef SENDS

ENTRY(MPI_Recv, (Out data, int count, Type type, int from, int tag, MPI_Comm comm, MPI_Status* status),
      finish_receive(Receive(data, count, type, from, tag, comm)(true), status));
ENTRY(MPI_Irecv, (Out data, int count, Type type, int from, int tag, MPI_Comm comm, MPI_Request* request),
      at(request) = handle_of(Receive(data, count, type, from, tag, comm)()));
ENTRY(MPI_Recv_init, (Out data, int count, Type type, int from, int tag, MPI_Comm comm, MPI_Request* request),
      at(request) = handle_of(nullptr, Receive(data, count, type, from, tag, comm)));
ENTRY(MPI_Sendrecv,
      (In out, int out_count, Type out_type, int to, int out_tag, Out in, int in_count, Type in_type, int from,
       int in_tag, MPI_Comm comm, MPI_Status* status),
      send_and_receive({out, out_count, out_type, to, out_tag, comm, SendMode::standard},
                       {in, in_count, in_type, from, in_tag, comm}, status));
ENTRY(MPI_Sendrecv_replace,
      (Out data, int count, Type type, int to, int out_tag, int from, int in_tag, MPI_Comm comm, MPI_Status* status),
      send_and_receive({data, count, type, to, out_tag, comm, SendMode::standard},
                       {data, count, type, from, in_tag, comm}, status, true));

ENTRY(MPI_Probe, (int from, int tag, MPI_Comm comm, MPI_Status* status), probe({from, tag, comm}, true, status));
ENTRY(MPI_Iprobe, (int from, int tag, MPI_Comm comm, int* found, MPI_Status* status),
      at(found) = probe({from, tag, comm}, false, status));
ENTRY(MPI_Mprobe, (int from, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status),
      probe({from, tag, comm}, true, status, &at(message)));
ENTRY(MPI_Improbe, (int from, int tag, MPI_Comm comm, int* found, MPI_Message* message, MPI_Status* status),
      at(found) = probe({from, tag, comm}, false, status, &at(message)));
ENTRY(MPI_Mrecv, (Out data, int count, Type type, MPI_Message* message, MPI_Status* status),
      finish_receive(receive_probed({data, count, type}, at(message)), status));
ENTRY(MPI_Imrecv, (Out data, int count, Type type, MPI_Message* message, MPI_Request* request),
      at(request) = handle_of(receive_probed({data, count, type}, at(message))));
FORTRAN_HANDLES(MPI_Message, MPI_Message, probed_letters());

ENTRY(MPI_Buffer_attach, (void* memory, int size), {
  require(!self().attached_buffer.data(), MPI_ERR_BUFFER, "a buffer is attached already");
  self().attached_buffer = array_of(static_cast<std::byte*>(memory), size);
  claimed({memory, size, MPI_BYTE}, Access::expose);
});
ENTRY(MPI_Buffer_detach, (void* pointer, int* size), {
  require(self().attached_buffer.data(), MPI_ERR_BUFFER, "no buffer is attached");
  for (const auto& [send, bytes] : std::exchange(self().buffered_sends, {})) self().wait(*send);
  self().buffered_bytes = 0;
  const std::span<std::byte> memory = std::exchange(self().attached_buffer, {});
  at(static_cast<void**>(pointer)) = memory.data();
  at(size) = static_cast<int>(memory.size());
});
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)

}  // namespace simulator::mpi
