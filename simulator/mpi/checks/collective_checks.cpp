
#include <deque>

#include "simulator/mpi/checks/checks.hpp"
#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

struct Arrival {
  int member;
  std::string_view call;
  CallPlace occasion;
  CollectiveArguments arguments;
};

struct OpenCall {
  std::vector<Arrival> arrivals;
  std::optional<std::size_t> root_at;
};

/// The collectives of one communicator that not all members have reached.
struct OpenCollectives {
  const Group* group = nullptr;
  /// The number of the first.
  std::int64_t first = 0;
  std::deque<OpenCall> calls;
  /// Set at the first mismatch, since every later call would mismatch too.
  bool is_out_of_step = false;
};

/// By context and first member, since the colours of a split share a context.
std::map<std::pair<int, Rank>, OpenCollectives> open_collectives;

std::string items_in(const Buffer& buffer) {
  if (!checks_buffers() || !buffer.type()) return fmt::format("{} bytes", buffer.size());
  return buffer.type()->name.empty() ? buffer.describe() : fmt::format("{} {}", buffer.count(), buffer.type()->name);
}

void report_difference(const MistakeKind& kind, const Arrival& other, std::string_view own, std::string_view others) {
  const bool is_same_line = other.occasion.site == self().where.site;
  report(kind, here(),
         fmt::format("it {}, but rank {} {}{}", own, other.occasion.rank, others, is_same_line ? "" : " in {other}"),
         other.occasion.site);
}

const Buffer* piece_for(const std::vector<Buffer>& pieces, int member, std::optional<int> root) {
  if (pieces.size() > 1) return &pieces[member];
  return pieces.empty() || member != root.value_or(member) ? nullptr : pieces.data();
}

void compare_pieces(const Arrival& own, const Arrival& other) {
  const auto root = own.arguments.root;
  for (const bool sends : {true, false}) {
    const Buffer* ours = piece_for(sends ? own.arguments.sent_to : own.arguments.received_from, other.member, root);
    const Buffer* theirs = piece_for(sends ? other.arguments.received_from : other.arguments.sent_to, own.member, root);
    if (ours && theirs && !have_same_signature(*ours, *theirs))
      report_difference(mistake::collective_count, other,
                        fmt::format("{} {} {} rank {}", sends ? "sends" : "expects", items_in(*ours),
                                    sends ? "to" : "from", other.occasion.rank),
                        fmt::format("{} {}", sends ? "expects" : "sends", items_in(*theirs)));
  }
}

const std::optional<Buffer>& piece_of(const CollectiveArguments& arguments) {
  return arguments.sent ? arguments.sent : arguments.received;
}

void compare_arguments(const CollectiveArguments& own, const Arrival& first) {
  const CollectiveArguments& other = first.arguments;
  const auto operation = [](std::string_view name) {
    return fmt::format("gives {}", name.empty() ? "its own operation" : name);
  };
  if (own.root != other.root)
    report_difference(mistake::collective_argument, first, fmt::format("gives the root {}", *own.root),
                      fmt::format("gives the root {}", *other.root));
  else if (own.operation != other.operation)
    report_difference(mistake::collective_argument, first, operation(*own.operation), operation(*other.operation));
  else if (piece_of(own) && piece_of(other) && !have_same_signature(*piece_of(own), *piece_of(other)))
    report_difference(mistake::collective_count, first, "gives " + items_in(*piece_of(own)),
                      "gives " + items_in(*piece_of(other)));
  else if (own.counts != other.counts)
    report_difference(mistake::collective_count, first, "gives one list of counts", "gives another");
}

void compare_with_members(Communicator& comm, CollectiveArguments arguments) {
  if (arguments.sent && arguments.received && !have_same_signature(*arguments.sent, *arguments.received))
    report(mistake::collective_count, here(),
           fmt::format("it sends {} to a rank, but expects {} from each", items_in(*arguments.sent),
                       items_in(*arguments.received)));
  OpenCollectives& open = open_collectives[{comm.context, comm.group->ranks()[0]}];
  open.group = comm.group;
  if (open.is_out_of_step) return;
  const auto index = static_cast<std::size_t>(comm.collectives_begun++ - open.first);
  OpenCall& call = index < open.calls.size() ? open.calls[index] : open.calls.emplace_back();
  std::vector<Arrival>& arrivals = call.arrivals;
  const Arrival& own = arrivals.emplace_back(Arrival{comm.me, self().call(), here(), std::move(arguments)});
  if (own.call != arrivals[0].call) {
    report(mistake::collective_order, here(),
           fmt::format("rank {} calls {{other}} at this point", arrivals[0].occasion.rank), arrivals[0].occasion.site);
    open = {.is_out_of_step = true};
    return;
  }
  compare_arguments(own.arguments, arrivals[0]);
  const std::optional<int> root = own.arguments.root;
  if (root == comm.me) call.root_at = arrivals.size() - 1;
  // Where there is a root, only that has pieces for the others.
  if (!own.arguments.sent_to.empty() || !own.arguments.received_from.empty())
    for (const Arrival& other : root.value_or(comm.me) == comm.me
                                    ? std::span(arrivals)
                                    : std::span(arrivals).subspan(call.root_at.value_or(0), call.root_at.has_value()))
      if (other.arguments.root == root) compare_pieces(own, other);
  if (arrivals.size() > 1) arrivals.back().arguments.counts = {};
  if (std::ssize(arrivals) < comm.size()) return;
  open.calls.pop_front();
  ++open.first;
}

// Adjacent pieces are claimed as one buffer.
void claim_pieces(const std::vector<Buffer>& pieces, Access access) {
  for (auto next = pieces.begin(); next != pieces.end();) {
    const Buffer& first = *next;
    MPI_Aint count = 0;
    for (; next != pieces.end() && next->type() == first.type() && next->moved_start(0) == first.moved_start(count);
         ++next)
      count += next->count();
    claimed(first.with_count(count), access);
  }
}

}  // namespace

void check_collective(Communicator& comm, const CollectiveArguments& arguments, MPI_Aint pieces_sent,
                      MPI_Aint pieces_received) {
  if (!checks_calls()) return;
  compare_with_members(comm, arguments);
  if (const auto& sent = arguments.sent) claimed(sent->with_count(sent->count() * pieces_sent), Access::read);
  claim_pieces(arguments.sent_to, Access::read);
  if (const auto& got = arguments.received) claimed(got->with_count(got->count() * pieces_received), Access::write);
  claim_pieces(arguments.received_from, Access::write);
}

void check_all_called_collectives() {
  for (const auto& [key, open] : open_collectives) {
    if (open.calls.empty()) continue;
    std::vector<Rank> absent = open.group->ranks();
    for (const Arrival& arrival : open.calls[0].arrivals) absent[arrival.member] = -1;
    std::erase_if(absent, [](Rank rank) { return rank < 0 || !world().process(rank).has_left_mpi(); });
    if (absent.empty()) continue;
    const std::string text = absent.size() == 1
                                 ? fmt::format("rank {} never calls it", absent[0])
                                 : fmt::format("rank {} and {} more never call it", absent[0], absent.size() - 1);
    for (const Arrival& arrival : open.calls[0].arrivals) report(mistake::missing_collective, arrival.occasion, text);
  }
}

}  // namespace simulator::mpi
