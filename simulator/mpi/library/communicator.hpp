#pragma once

#include <any>
#include <functional>
#include <map>

#include "simulator/mpi/library/attributes.hpp"
#include "simulator/mpi/library/group.hpp"
#include "simulator/mpi/library/topology.hpp"
#include "simulator/mpi/programs/include/meshmul_handles.h"

namespace simulator::mpi {

struct ErrorHandler {
  /// Takes the address of the object's handle, and that of the code.
  void (*function)(void* handle, int* code, ...) = nullptr;
  bool is_fatal = false;
};

Handles<MPI_Errhandler, const ErrorHandler>& error_handlers();

/// What communicators, windows and files have in common.
struct ErrorScope {
  void* handle = nullptr;
  std::shared_ptr<const ErrorHandler> error_handler;
};

/// One member's view of a communicator.
struct Communicator : ErrorScope {
  /// Keeps its messages apart from those of any other communicator with a member in common. The colours of a split
  /// share one, so only context and group together identify a communicator.
  int context = 0;
  const Group* group = nullptr;
  int me = 0;
  Topology topology;
  std::string name;
  Attributes attributes;
  Info info;
  /// How often the member has made each collective call, which keeps their messages apart.
  std::map<std::string_view, int> collective_calls;
  /// How many it has made of all kinds, by which the checks pair them.
  std::int64_t collectives_begun = 0;

  int size() const { return group->size(); }
};

/// Holds all but MPI_COMM_WORLD and MPI_COMM_SELF, whose handles are the same for every rank.
Handles<MPI_Comm, Communicator>& communicators();
/// The running rank's. Errors in the present call go to its handler from now on.
Communicator& communicator(MPI_Comm handle);

/// Members who have waited for each other, at no cost, to set something up.
struct SetupBarrier {
  /// A unique number, which can serve as a context.
  int number = 0;
  /// What each member brought.
  std::vector<std::any> brought;

  template <class T>
  const T& from(int member) const {
    return std::any_cast<const T&>(brought[member]);
  }

  /// What every member would work out alike from all that was brought. Only the first to ask does so.
  template <class T>
  const T& once(const std::function<T()>& work_out) const {
    if (!worked_out.has_value()) worked_out = work_out();
    return std::any_cast<const T&>(worked_out);
  }
  mutable std::any worked_out;
};

/// Returns when all of `group`, which is within `parent`, have come to the same call.
std::shared_ptr<const SetupBarrier> meet(const Communicator& parent, const Group& group, std::any brought = {});
inline std::shared_ptr<const SetupBarrier> meet(const Communicator& comm, std::any brought = {}) {
  return meet(comm, *comm.group, std::move(brought));
}

/// A new context, the same on every member that has made the present call on `parent` equally often. Nobody waits.
int next_context(Communicator& parent);

// Each gives MPI_COMM_NULL to a rank that is left out.
MPI_Comm new_communicator(const Communicator& parent, const Group& group, int context, Topology topology = {});
MPI_Comm communicator_of(const Communicator& parent, const Group& group, Topology topology = {});
MPI_Comm split(const Communicator& parent, int colour, int key, Topology topology = {});

}  // namespace simulator::mpi
