#include "simulator/mpi/library/communicator.hpp"

#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

/// Those below are of MPI_COMM_WORLD and MPI_COMM_SELF.
int last_context = 1;

struct OpenSetupBarrier {
  std::shared_ptr<SetupBarrier> meeting;
  std::vector<RequestPointer> waiting;
  Timestamp latest;
  History history;
};

}  // namespace

Handles<MPI_Errhandler, const ErrorHandler>& error_handlers() {
  static auto table = [] {
    Handles<MPI_Errhandler, const ErrorHandler> made("error handler", MPI_ERR_ARG);
    made.predefine(MPI_ERRORS_ARE_FATAL, std::make_shared<ErrorHandler>(ErrorHandler{.is_fatal = true}));
    made.predefine(MPI_ERRORS_RETURN, std::make_shared<ErrorHandler>());
    return made;
  }();
  return table;
}

Handles<MPI_Comm, Communicator>& communicators() {
  static Handles<MPI_Comm, Communicator> table("communicator", MPI_ERR_COMM);
  return table;
}

Communicator& communicator(MPI_Comm handle) {
  Process& process = self();
  process.check_is_initialized();
  Communicator& comm = handle == process.last_communicator->handle ? *process.last_communicator
                       : handle == MPI_COMM_WORLD                  ? process.world_communicator
                       : handle == MESHMUL_COMM_SELF               ? process.own_communicator
                                                                   : *communicators()[handle];
  if (world().is_main_thread()) process.error_scope = *(process.last_communicator = &comm);
  return comm;
}

std::shared_ptr<const SetupBarrier> meet(const Communicator& parent, const Group& group, std::any brought) {
  static std::map<std::tuple<int, const Group*, std::string_view>, OpenSetupBarrier> meetings;
  Process& process = self();
  // MPI_Init and MPI_Init_thread are one call.
  const std::string_view call = process.call().starts_with("MPI_Init") ? "MPI_Init" : process.call();
  const auto place = meetings.try_emplace({parent.context, &group, call}).first;
  OpenSetupBarrier& open = place->second;
  if (!open.meeting)
    open.meeting = std::make_shared<SetupBarrier>(SetupBarrier{++last_context, std::vector<std::any>(group.size())});
  const auto meeting = open.meeting;
  meeting->brought[group.member_of(process.rank)] = std::move(brought);
  open.latest.advance_to(process.now(), process.rank);
  open.history.include(process.history);
  const RequestPointer request = open.waiting.emplace_back(new_request(process.rank));
  if (std::ssize(open.waiting) == group.size()) {
    // The last to come waits too, so that all go on in the order of their ranks.
    world().run.at(world().run.now(), [full = std::move(open)] {
      for (const RequestPointer& waiting : full.waiting) {
        waiting->history = full.history;
        waiting->complete(full.latest);
      }
    });
    meetings.erase(place);
  }
  process.wait(*request);
  return meeting;
}

int next_context(Communicator& parent) {
  static std::map<std::tuple<int, const Group*, std::string_view, int>, int> contexts;
  const std::string_view call = self().call();
  const auto [place, is_new] =
      contexts.try_emplace({parent.context, parent.group, call, parent.collective_calls[call]++});
  return is_new ? place->second = ++last_context : place->second;
}

MPI_Comm new_communicator(const Communicator& parent, const Group& group, int context, Topology topology) {
  const int me = group.member_of(self().rank);
  if (me == MPI_UNDEFINED) return MPI_COMM_NULL;
  const auto comm = std::make_shared<Communicator>(
      Communicator{{nullptr, parent.error_handler}, context, &group, me, std::move(topology)});
  const MPI_Comm handle = communicators().add(comm);
  comm->handle = handle;
  return handle;
}

MPI_Comm communicator_of(const Communicator& parent, const Group& group, Topology topology) {
  if (group.member_of(self().rank) == MPI_UNDEFINED) return MPI_COMM_NULL;
  if (&group != parent.group && group.without(*parent.group).size() > 0)
    fail(MPI_ERR_GROUP, "the group has ranks that the communicator has not");
  return new_communicator(parent, group, meet(parent, group)->number, std::move(topology));
}

MPI_Comm split(const Communicator& parent, int colour, int key, Topology topology) {
  if (colour != MPI_UNDEFINED) non_negative(colour, "the colour");
  const auto meeting = meet(parent, std::pair(colour, key));
  if (colour == MPI_UNDEFINED) return MPI_COMM_NULL;
  using Colours = std::map<int, const Group*>;
  const auto& colours = meeting->once<Colours>([&] {
    const auto wish_of = [&](int member) { return meeting->from<std::pair<int, int>>(member); };
    std::map<int, std::vector<int>> members;
    for (int member = 0; member < parent.size(); ++member) members[wish_of(member).first].push_back(member);
    Colours groups;
    for (auto& [one, list] : members) {
      std::ranges::stable_sort(list, {}, wish_of);
      groups[one] = &parent.group->including(list);
    }
    return groups;
  });
  return new_communicator(parent, *colours.at(colour), meeting->number, std::move(topology));
}

}  // namespace simulator::mpi
