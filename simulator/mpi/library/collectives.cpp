#include "simulator/mpi/library/collectives.hpp"

#include <boost/container/small_vector.hpp>
#include <map>
#include <memory>

#include "simulator/core/placement.hpp"
#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

using collectives::Method;
using collectives::Part;
using collectives::Received;
using collectives::Round;

using PartList = boost::container::small_vector<Part, 1>;

struct OpenReceive {
  Received received;
  bool also_precedes_first;
  PartList parts;
  RequestPointer request;
};

Pieces::Message message_of(const PartList& parts) { return {parts.data(), parts.size()}; }

void replace(Pieces& pieces, const OpenReceive& came) {
  const Data& data = came.request->data;
  if (const auto expected = pieces.expected_bytes(message_of(came.parts)); expected && *expected != data.size())
    fail(MPI_ERR_TRUNCATE, "this rank expects {} bytes from rank {}, which sends {}; all must give the same amount",
         *expected, came.request->from, data.size());
  pieces.put(message_of(came.parts), data);
}

Task combine(CollectiveCall& call, Collective& collective, const OpenReceive& came) {
  Pieces& pieces = collective.pieces;
  Data data = came.request->data;
  if (came.also_precedes_first) {
    const Data own = pieces.get(0, 1), both = co_await call.combine(*collective.reduction, data, own);
    pieces.put(0, 1, both);
  }
  if (came.received == Received::replaces) {
    replace(pieces, came);
    co_return {};
  }
  Data own = pieces.get(message_of(came.parts));
  if (came.received == Received::is_left_operand) std::swap(own, data);
  data = co_await call.combine(*collective.reduction, own, data);
  pieces.put(message_of(came.parts), data);
  co_return {};
}

Task follow_schedule(CollectiveCall& call, Collective& collective, bool has_result) {
  Pieces& pieces = collective.pieces;
  collectives::Member member = member_for(collective.method, call.group(), call.me(), collective.root);
  member.is_exclusive = collective.is_exclusive;
  member.needs_only_sizes = collective.needs_only_sizes;
  boost::container::small_vector<OpenReceive, 1> open;
  PartList out, in;
  collectives::Schedule schedule = collective.method.schedule(member);
  for (auto next = schedule.begin(); next != schedule.end();) {
    const Round round = *next;
    const bool is_last = ++next == schedule.end();
    if (round.send) out.push_back(round.send);
    if (round.receive) in.push_back(round.receive);
    if (round.joins_next) continue;
    const auto travels = [&](const PartList& parts) {
      return !parts.empty() && !(round.skips_empty && pieces.expected_bytes(message_of(parts)) == 0);
    };
    if (travels(out)) {
      const Data data = pieces.get(message_of(out));
      call.post_send(round.send.member, data, round.is_blocking ? SendMode::blocking : SendMode::standard,
                     floor_in(world().machine, collective.method, member, words_in(data.size()), message_of(out),
                              collective.reduction.has_value()));
    }
    if (travels(in))
      open.push_back({round.received, round.also_precedes_first, in, call.post_receive(round.receive.member)});
    out.clear();
    in.clear();
    if (round.goes_on && !is_last) continue;
    co_await call.all_done();
    for (const OpenReceive& came : open)
      if (came.received == Received::replaces && !came.also_precedes_first)
        replace(pieces, came);
      else
        co_await combine(call, collective, came);
    open.clear();
    if (member.needs_only_sizes && !pieces.is_dummy())
      fail(MPI_ERR_BUFFER,
           "real data must pass through this rank's dummy buffers; give dummies on all ranks or on none");
  }
  co_return has_result ? pieces.get(collective.first, collective.count) : Data();
}

}  // namespace

collectives::Member member_for(const Method& method, const Group& group, int me, int root) {
  static std::map<const Group*, Placement> known;
  Placement& placement = known.try_emplace(&group, world().machine, group.ranks()).first->second;
  return placement.member(method, me, root, world().program.methods.packets);
}

const Method& method_for(collectives::Kind kind, const Communicator& comm, double bytes, const Method* usual) {
  const Method* method = world().program.methods.for_call(kind, bytes, comm.size());
  if (!method) method = usual ? usual : collectives::collective(kind).methods.front();
  return method->among(member_for(*method, *comm.group, comm.me));
}

Collective barrier_collective(const Communicator& comm) {
  return {method_for(collectives::Kind::barrier, comm, 0), Pieces::all_of({}, 1)};
}

Collective gathering(const Communicator& comm, const Method& method, const Data& own, Pieces::Layout starts, int root,
                     bool into_dummy) {
  const collectives::Member member = member_for(method, *comm.group, comm.me, root);
  const int slices = method.slices(member), first = member.from_root() * slices;
  const Pieces::Layout layout = Pieces::sliced(std::move(starts), slices, 1);
  Pieces pieces = own.is_dummy() && into_dummy ? Pieces::dummy(method.pieces(member), layout)
                                               : Pieces(method.pieces(member), layout);
  if (const auto expected = pieces.expected_bytes(first, slices); expected && *expected != own.size())
    fail(MPI_ERR_TRUNCATE, "this rank gives {} bytes, but its own count says {}", own.size(), *expected);
  pieces.put(first, slices, own);
  return {.method = method, .pieces = std::move(pieces), .root = root, .count = method.pieces(member)};
}

Collective gathering(const Communicator& comm, const Method& method, const Data& own, int root, bool into_dummy) {
  const auto starts = [bytes = own.size()](int piece) { return piece * bytes; };
  return gathering(comm, method, own, starts, root, into_dummy);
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

RequestPointer start_collective_by_pieces(Communicator& comm, Collective collective,
                                          std::function<void(Pieces&)> finish) {
  const auto shared = std::make_shared<Collective>(std::move(collective));
  return start_collective_call(
      comm, shared->title, [shared](CollectiveCall& call) { return follow_schedule(call, *shared, false); },
      [shared, finish = std::move(finish)](const Data& /*none*/) { finish(shared->pieces); });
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

}  // namespace simulator::mpi
