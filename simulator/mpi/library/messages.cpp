#include "simulator/mpi/library/messages.hpp"

#include "simulator/mpi/checks/checks.hpp"
#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

void check_signature(const PostedSend& sent, const Request& receive) {
  const Buffer& buffer = *receive.buffer;
  if (buffer.is_dummy() || sent.data.is_dummy()) return;
  if (const auto differ = first_difference(*sent.type, *buffer.type(), std::min(sent.data.size(), buffer.size())))
    report(mistake::signature, {receive.owner, receive.site, world().run.now()},
           fmt::format("it expects {} where rank {} sends {}, with {{other}}", in_words(differ->second), sent.from,
                       in_words(differ->first)),
           sent.site);
}

// A blocking receive gets its data at once, which is often straight from the sender's buffer.
void pair_halves(MatchQueue<PostedSend>::Entry& sent, const PostedReceive& receive) {
  Request& request = *receive.request;
  if (sent.half.type) check_signature(sent.half, request);
  request.history.include(sent.half.history);
  if (sent.half.is_synchronous) {
    sent.half.send->history = receive.history;
    sent.half.send->history.include(request.history);
  }
  request.status = status_of(sent);
  request.from = sent.half.from;
  request.data = request.is_blocking ? std::move(sent.half.data) : std::move(sent.half.data).lasting();
  if (request.is_blocking) request.deliver();
  world().run.post_receive(*sent.half.message, request.end);
  request.is_under_way = true;
  request.complete_with(*sent.half.message);
}

/// Gives the message that the receiver is to post. A request that is done already is not waited for.
Message& start_send(Rank from, Rank to, const Send& send, const Timestamp& posted, Request& request) {
  Message& message = world().run.new_message(from, to);
  Message& sent = world().run.post_send(message, send, posted);
  request.is_under_way = !request.is_done && message.is_receipt;
  request.complete_with(sent);
  return message;
}

PostedReceive new_receive(const PostContext& context, const Buffer* buffer) {
  PostedReceive receive{new_request(context.rank), context.history};
  Request& request = *receive.request;
  request.is_receive = true;
  request.end = context.now;
  request.site = context.origin.site;
  if (buffer) request.buffer = *buffer;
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
  RequestPointer request = new_request(context.rank);
  if (is_buffered)
    request->complete(context.now);
  else if (!is_synchronous)
    request->awaited.unbuffered_bytes = data.size();
  world().note_progress();
  Message& message = start_send(context.rank, to, send, context.now, *request);
  MatchQueue<PostedSend>::Entry sent{envelope,
                                     {context.rank, std::move(data), &message, context.now, std::move(type),
                                      context.origin.site, context.history, request, is_synchronous}};
  Process& receiver = world().process(to);
  const auto ticket = receiver.mailbox.posted.find_accepting(envelope);
  receiver.races.note_send(envelope, context.history, ticket);
  if (ticket) {
    const auto [wanted, receive] = receiver.mailbox.posted.take(*ticket);
    receive.request->history =
        receiver.races.note_match(receive.request->site, wanted, envelope.source, *ticket - 1, receiver.mailbox);
    pair_halves(sent, receive);
  } else {
    sent.half.data = std::move(sent.half.data).lasting();
    receiver.mailbox.unexpected.add(std::move(sent));
    world().notice(to, nullptr);
  }
  return request;
}

RequestPointer post_receive(const PostContext& context, const Envelope& wanted, const Buffer* buffer,
                            bool is_blocking) {
  PostedReceive receive = new_receive(context, buffer);
  RequestPointer request = receive.request;
  request->is_blocking = is_blocking;
  Process& process = world().process(context.rank);
  Mailbox& mailbox = process.mailbox;
  if (const auto ticket = mailbox.unexpected.find_accepted_by(wanted)) {
    request->history = process.races.note_match(request->site, wanted, mailbox.unexpected[*ticket].envelope.source,
                                                mailbox.posted.last_ticket(), mailbox);
    auto sent = mailbox.unexpected.take(*ticket);
    pair_halves(sent, receive);
    return request;
  }
  request->withdraw = [&posted = mailbox.posted, ticket = mailbox.posted.add({wanted, std::move(receive)})] {
    if (!posted.holds(ticket)) return false;
    posted.take(ticket);
    return true;
  };
  return request;
}

RequestPointer receive_probed(const PostContext& context, MatchQueue<PostedSend>::Entry sent, const Buffer& buffer) {
  const PostedReceive receive = new_receive(context, &buffer);
  pair_halves(sent, receive);
  return receive.request;
}

RequestPointer post_transfer(const PostContext& context, Rank from, Rank to, std::size_t bytes) {
  const PostedReceive receive = new_receive(context, nullptr);
  const RequestPointer sending = new_request(from);
  sending->is_done = true;
  MatchQueue<PostedSend>::Entry sent{
      {}, {from, {}, &start_send(from, to, {words_in(bytes), context.origin}, context.now, *sending)}};
  pair_halves(sent, receive);
  return receive.request;
}

}  // namespace simulator::mpi
