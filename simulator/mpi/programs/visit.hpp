#pragma once

#include <dlfcn.h>

#include <algorithm>

#include "simulator/mpi/mpi_api.hpp"
#include "simulator/mpi/programs/hosting.hpp"

namespace simulator {

/// The rank in MPI_COMM_WORLD of a communicator's member, or one of Whereabouts' special values.
int world_rank(MPI_Comm comm, int member);

/// MPI_Wait, shown on the board as `call`.
int wait_as(std::string_view call, MPI_Request* request, MPI_Status* status);

/// Shows on the board, for as long as it lives, that the running rank is in an MPI call.
class Visit {
 public:
  explicit Visit(std::string_view call, int to = Whereabouts::nobody, int from = Whereabouts::nobody,
                 int tag = MPI_ANY_TAG)
      : where_(hosting->board().ranks[hosting->rank()].where) {
    where_ = {call, true, to, from, tag == MPI_ANY_TAG ? Whereabouts::anybody : tag};
    const auto* collective = std::ranges::find(collectives, call, &Collective::call);
    if (collective != collectives.end()) hosting->board().used_collectives[collective - collectives.begin()] = true;
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() { where_.is_inside = false; }

 private:
  Whereabouts& where_;
};

/// A visit to a call that only sets up communicators, whose messages cost nothing.
class FreeVisit : Visit {
 public:
  explicit FreeVisit(std::string_view call) : Visit(call) { hosting->make_messages_free(true); }
  ~FreeVisit() { hosting->make_messages_free(false); }
};

}  // namespace simulator

/// SMPI's function of this name, which ours hides. Unlike the PMPI one it calls the error handler.
#define SMPI_OWN(call)                                                                       \
  [] {                                                                                       \
    static const auto own = reinterpret_cast<decltype(&::P##call)>(dlsym(RTLD_NEXT, #call)); \
    return own;                                                                              \
  }()
