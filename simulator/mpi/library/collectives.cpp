#include "simulator/mpi/library/collectives.hpp"

#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

using collectives::Part;
using collectives::Received;
using collectives::Round;

using OpenReceives = std::vector<std::pair<Round, RequestPointer>>;

Task finish_rounds(CollectiveCall& call, Collective& collective, OpenReceives& open) {
  co_await call.all_done();
  Pieces& pieces = collective.pieces;
  for (const auto& [round, request] : open) {
    const Part part = round.receive;
    Data data = request->data;
    if (round.received != Received::replaces) {
      Data own = pieces.get(part.first, part.count);
      if (round.received == Received::is_left_operand) std::swap(own, data);
      data = co_await call.combine(*collective.reduction, own, data);
    } else if (const auto expected = pieces.expected_bytes(part.first, part.count);
               expected && *expected != data.size()) {
      fail(MPI_ERR_TRUNCATE, "this rank expects {} bytes from rank {}, which sends {}; all must give the same amount",
           *expected, request->from, data.size());
    }
    pieces.put(part.first, part.count, data);
  }
  open.clear();
  co_return {};
}

}  // namespace

Collective barrier_collective() { return {collectives::barrier_by_dissemination, Pieces::all_of({}, 1)}; }

Collective gathering(const Communicator& comm, const collectives::Method& method, const Data& own, int root) {
  Pieces pieces(comm.size(), [bytes = own.size()](int piece) { return piece * bytes; });
  pieces.put(comm.me - root + comm.size(), 1, own);
  return {.method = method, .pieces = std::move(pieces), .root = root, .count = comm.size()};
}

Task follow_schedule(CollectiveCall& call, Collective& collective, bool has_result) {
  Pieces& pieces = collective.pieces;
  OpenReceives open;
  for (const Round& round :
       collective.method.schedule({call.me(), call.size(), collective.root, world().program.methods.packets, true})) {
    const auto is_sent = [&](Part part) {
      return part && !(round.skips_empty && pieces.expected_bytes(part.first, part.count) == 0);
    };
    if (is_sent(round.send))
      call.post_send(round.send.member, pieces.get(round.send.first, round.send.count),
                     round.is_blocking ? SendMode::blocking : SendMode::standard);
    if (is_sent(round.receive)) open.emplace_back(round, call.post_receive(round.receive.member));
    if (!round.goes_on) co_await finish_rounds(call, collective, open);
  }
  co_await finish_rounds(call, collective, open);
  co_return has_result ? pieces.get(collective.first, collective.count) : Data();
}

RequestPointer start_collective(Communicator& comm, Collective collective, const Finish& finish) {
  const std::string_view title = collective.title;
  return start_collective_call(
      comm, title,
      [collective = std::move(collective), has_result = finish != nullptr](CollectiveCall& call) mutable {
        return follow_schedule(call, collective, has_result);
      },
      finish);
}

Task exchange_at_once(CollectiveCall& call, std::vector<Outgoing> sends, std::vector<Incoming> receives) {
  std::vector<RequestPointer> posted;
  posted.reserve(receives.size());
  for (const Incoming& incoming : receives) posted.push_back(call.post_receive(incoming.from));
  for (const Outgoing& outgoing : sends) call.post_send(outgoing.to, outgoing.data);
  co_await call.all_done();
  for (std::size_t at = 0; at < receives.size(); ++at) receives[at].buffer.unpack(posted[at]->data, posted[at]->from);
  co_return {};
}

Task exchange_in_rounds(CollectiveCall& call, const collectives::Method* method, std::vector<Data> sends,
                        Parts receives) {
  const auto data_for = [&](int member) { return sends[sends.size() == 1 ? 0 : member]; };
  receives(call.me()).unpack(data_for(call.me()), call.rank_of(call.me()));
  for (const Round& round : method->schedule({call.me(), call.size()})) {
    call.post_send(round.send.member, data_for(round.send.first));
    const RequestPointer got = call.post_receive(round.receive.member);
    co_await call.all_done();
    receives(round.receive.first).unpack(got->data, got->from);
  }
  co_return {};
}

}  // namespace simulator::mpi
