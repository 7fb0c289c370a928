#include "simulator/mpi/library/messages.hpp"

#include "simulator/mpi/checks/signature.hpp"
#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

double words_in(std::size_t bytes) { return static_cast<double>(bytes) / world().machine.costs().word_bytes; }

void hand_to_receiver(Request& request, Data data) {
  if (!request.buffer) {
    request.data = std::move(data);
    return;
  }
  try {
    if (!world().is_unloading) request.buffer->unpack(data, request.from);
  } catch (const Error& error) {
    request.error = error;
    set_bytes(request.status, request.buffer->size());
  }
}

void check_signature(const Letter& letter, const Receipt& receipt) {
  const Buffer& buffer = *receipt.request->buffer;
  if (const auto differ = first_difference(*letter.type, *buffer.type(), std::min(letter.data.size(), buffer.size())))
    report(mistake::signature, {receipt.request->owner, receipt.site, world().run.now()},
           fmt::format("it expects {} where rank {} sends {}, with {{other}}", in_words(differ->second), letter.from,
                       in_words(differ->first)),
           letter.site);
}

void pair_halves(MatchQueue<Letter>::Entry letter, const Receipt& receipt) {
  if (letter.half.type) check_signature(letter.half, receipt);
  receipt.request->history.include(letter.half.history);
  if (letter.half.is_synchronous) {
    letter.half.send->history = receipt.history;
    letter.half.send->history.include(receipt.request->history);
  }
  receipt.request->status = status_of(letter);
  receipt.request->from = letter.half.from;
  ++world().under_way;
  Message& message = *letter.half.message;
  world().run.post_receive(message, receipt.posted);
  world().run.when_ended(message, [&message, request = receipt.request, site = receipt.site,
                                   data = std::move(letter.half.data)]() mutable {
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

Receipt new_receipt(const Poster& poster, std::optional<Buffer> buffer) {
  Receipt receipt{std::make_shared<Request>(poster.rank), poster.now, poster.origin.site, poster.history};
  receipt.request->buffer = std::move(buffer);
  world().note_progress();
  return receipt;
}

}  // namespace

MPI_Status status_of(const MatchQueue<Letter>::Entry& letter) {
  MPI_Status status{letter.envelope.source, static_cast<int>(letter.envelope.tag), MPI_SUCCESS};
  set_bytes(status, letter.half.data.size());
  return status;
}

RequestPointer post_send(const Poster& poster, Rank to, const Envelope& envelope, Data data, SendMode mode,
                         std::shared_ptr<const Datatype> type) {
  const bool is_synchronous = mode == SendMode::synchronous;
  const bool is_buffered = world().program.buffered && !is_synchronous;
  const Send send{.words = words_in(data.size()),
                  .origin = poster.origin,
                  .is_synchronous = is_synchronous,
                  .is_blocking = mode == SendMode::blocking && !is_buffered};
  const auto request = std::make_shared<Request>(poster.rank);
  if (is_buffered)
    request->complete(poster.now);
  else if (!is_synchronous)
    request->awaited.unbuffered_bytes = data.size();
  world().note_progress();
  Message& message = start_send(poster.rank, to, send, poster.now, is_buffered ? nullptr : request);
  Letter letter{poster.rank,        std::move(data), &message, poster.now,    std::move(type),
                poster.origin.site, poster.history,  request,  is_synchronous};
  Process& receiver = world().process(to);
  const auto ticket = receiver.mailbox.receipts.find_accepting(envelope);
  receiver.races.note_send(envelope, poster.history, ticket);
  if (ticket) {
    const auto [wanted, receipt] = receiver.mailbox.receipts.take(*ticket);
    receipt.request->history =
        receiver.races.note_match(receipt.site, wanted, envelope.source, *ticket - 1, receiver.mailbox);
    pair_halves({envelope, std::move(letter)}, receipt);
  } else {
    receiver.mailbox.letters.add(envelope, std::move(letter));
    receiver.notice(nullptr);
  }
  return request;
}

RequestPointer post_receive(const Poster& poster, const Envelope& wanted, std::optional<Buffer> buffer) {
  Receipt receipt = new_receipt(poster, std::move(buffer));
  RequestPointer request = receipt.request;
  Process& process = world().process(poster.rank);
  Mailbox& mailbox = process.mailbox;
  if (const auto ticket = mailbox.letters.find_accepted_by(wanted)) {
    request->history = process.races.note_match(receipt.site, wanted, mailbox.letters[*ticket].envelope.source,
                                                mailbox.receipts.last_ticket(), mailbox);
    pair_halves(mailbox.letters.take(*ticket), receipt);
    return request;
  }
  request->withdraw = [&receipts = mailbox.receipts, ticket = mailbox.receipts.add(wanted, std::move(receipt))] {
    if (!receipts.holds(ticket)) return false;
    receipts.take(ticket);
    return true;
  };
  return request;
}

RequestPointer receive_letter(const Poster& poster, MatchQueue<Letter>::Entry letter, const Buffer& buffer) {
  const Receipt receipt = new_receipt(poster, buffer);
  pair_halves(std::move(letter), receipt);
  return receipt.request;
}

RequestPointer post_transfer(const Poster& poster, Rank from, Rank to, std::size_t bytes) {
  const Receipt receipt = new_receipt(poster, std::nullopt);
  pair_halves({{}, {from, {}, &start_send(from, to, {words_in(bytes), poster.origin}, poster.now, nullptr)}}, receipt);
  return receipt.request;
}

}  // namespace simulator::mpi
