#include "simulator/mpi/library/messages.hpp"

#include "simulator/mpi/checks/checks.hpp"
#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

void hand_to_receiver(Request& request, Data data) {
  if (!request.buffer) {
    request.data = std::move(data);
    return;
  }
  world().process(request.owner).fresh_data.note_receive(*request.buffer, data.size());
  try {
    if (!world().is_unloading) request.buffer->unpack(data, request.from);
  } catch (const Error& error) {
    request.error = error;
    set_bytes(request.status, request.buffer->size());
  }
}

void check_signature(const PostedSend& sent, const PostedReceive& receive) {
  const Buffer& buffer = *receive.request->buffer;
  if (const auto differ = first_difference(*sent.type, *buffer.type(), std::min(sent.data.size(), buffer.size())))
    report(mistake::signature, {receive.request->owner, receive.site, world().run.now()},
           fmt::format("it expects {} where rank {} sends {}, with {{other}}", in_words(differ->second), sent.from,
                       in_words(differ->first)),
           sent.site);
}

void pair_halves(MatchQueue<PostedSend>::Entry sent, const PostedReceive& receive) {
  if (sent.half.type) check_signature(sent.half, receive);
  receive.request->history.include(sent.half.history);
  if (sent.half.is_synchronous) {
    sent.half.send->history = receive.history;
    sent.half.send->history.include(receive.request->history);
  }
  receive.request->status = status_of(sent);
  receive.request->from = sent.half.from;
  ++world().under_way;
  Message& message = *sent.half.message;
  world().run.post_receive(message, receive.posted);
  world().run.when_ended(
      message, [&message, request = receive.request, site = receive.site, data = std::move(sent.half.data)]() mutable {
        --world().under_way;
        hand_to_receiver(*request, std::move(data));
        request->complete(message.stamp);
        world().run.release(message, message.to, site);
      });
}

/// Gives the message that the receiver is to post. `request` is null if nobody waits for the send.
Message& start_send(Rank from, Rank to, const Send& send, const Timestamp& posted, const RequestPointer& request) {
  Message& message = world().run.new_message(from, to);
  Message& sent = world().run.post_send(message, send, posted);
  const bool ends_by_itself = request && message.is_receipt;
  world().under_way += ends_by_itself;
  world().run.when_ended(sent, [&sent, request, ends_by_itself] {
    world().under_way -= ends_by_itself;
    if (request) request->complete(sent.stamp);
    world().run.release(sent, sent.from);
  });
  return message;
}

PostedReceive new_receive(const PostContext& context, std::optional<Buffer> buffer) {
  PostedReceive receive{std::make_shared<Request>(context.rank), context.now, context.origin.site, context.history};
  receive.request->buffer = std::move(buffer);
  world().note_progress();
  return receive;
}

}  // namespace

double words_in(std::size_t bytes) { return static_cast<double>(bytes) / world().machine.costs().word_bytes; }

MPI_Status status_of(const MatchQueue<PostedSend>::Entry& sent) {
  MPI_Status status{sent.envelope.source, static_cast<int>(sent.envelope.tag), MPI_SUCCESS};
  set_bytes(status, sent.half.data.size());
  return status;
}

RequestPointer post_send(const PostContext& context, Rank to, const Envelope& envelope, Data data, SendMode mode,
                         std::shared_ptr<const Datatype> type, platforms::WordFloor floor) {
  const bool is_synchronous = mode == SendMode::synchronous;
  const bool is_buffered = world().program.buffered && !is_synchronous;
  const Send send{.words = words_in(data.size()),
                  .origin = context.origin,
                  .is_synchronous = is_synchronous,
                  .is_blocking = mode == SendMode::blocking && !is_buffered,
                  .floor = floor};
  const auto request = std::make_shared<Request>(context.rank);
  if (is_buffered)
    request->complete(context.now);
  else if (!is_synchronous)
    request->awaited.unbuffered_bytes = data.size();
  world().note_progress();
  Message& message = start_send(context.rank, to, send, context.now, is_buffered ? nullptr : request);
  PostedSend sent{context.rank,        std::move(data), &message, context.now,   std::move(type),
                  context.origin.site, context.history, request,  is_synchronous};
  Process& receiver = world().process(to);
  const auto ticket = receiver.mailbox.posted.find_accepting(envelope);
  receiver.races.note_send(envelope, context.history, ticket);
  if (ticket) {
    const auto [wanted, receive] = receiver.mailbox.posted.take(*ticket);
    receive.request->history =
        receiver.races.note_match(receive.site, wanted, envelope.source, *ticket - 1, receiver.mailbox);
    pair_halves({envelope, std::move(sent)}, receive);
  } else {
    receiver.mailbox.unexpected.add(envelope, std::move(sent));
    receiver.notice(nullptr);
  }
  return request;
}

RequestPointer post_receive(const PostContext& context, const Envelope& wanted, std::optional<Buffer> buffer) {
  PostedReceive receive = new_receive(context, std::move(buffer));
  RequestPointer request = receive.request;
  Process& process = world().process(context.rank);
  Mailbox& mailbox = process.mailbox;
  if (const auto ticket = mailbox.unexpected.find_accepted_by(wanted)) {
    request->history = process.races.note_match(receive.site, wanted, mailbox.unexpected[*ticket].envelope.source,
                                                mailbox.posted.last_ticket(), mailbox);
    pair_halves(mailbox.unexpected.take(*ticket), receive);
    return request;
  }
  request->withdraw = [&posted = mailbox.posted, ticket = mailbox.posted.add(wanted, std::move(receive))] {
    if (!posted.holds(ticket)) return false;
    posted.take(ticket);
    return true;
  };
  return request;
}

RequestPointer receive_probed(const PostContext& context, MatchQueue<PostedSend>::Entry sent, const Buffer& buffer) {
  const PostedReceive receive = new_receive(context, buffer);
  pair_halves(std::move(sent), receive);
  return receive.request;
}

RequestPointer post_transfer(const PostContext& context, Rank from, Rank to, std::size_t bytes) {
  const PostedReceive receive = new_receive(context, std::nullopt);
  pair_halves({{}, {from, {}, &start_send(from, to, {words_in(bytes), context.origin}, context.now, nullptr)}},
              receive);
  return receive.request;
}

}  // namespace simulator::mpi
