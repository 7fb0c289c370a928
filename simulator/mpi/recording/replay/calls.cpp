// How each line of a recording becomes a call. The numbers are in the order in which the recorder writes them.
#include <unistd.h>

#include <climits>
#include <cmath>
#include <ctime>
#include <numeric>
#include <tuple>

#include "simulator/mpi/counting/counters.hpp"
#include "simulator/mpi/recording/replay/replay.hpp"

extern "C" void meshmul_record_phase(const char* name);

namespace simulator::recording {
namespace {

using Table = std::map<std::string_view, Replayer>;

/// The sizes of the pieces of a buffer. All start at its beginning, as nobody reads them.
struct Pieces {
  explicit Pieces(std::vector<int> given) : sizes(std::move(given)) {
    for (const int size : sizes) largest = std::max(largest, size);
    sizes.push_back(0);
    starts.resize(sizes.size());
  }

  std::vector<int> sizes, starts;
  int largest = 0;
};

/// `make` is given the call to make, which adds the request for the nonblocking twin.
template <class Blocking, class Nonblocking, class Make>
void add_twins(Table& table, std::string_view name, Blocking blocking, std::string_view twin_name, Nonblocking twin,
               Make make) {
  table[name] = [=](Replay& r) { make(r, blocking); };
  table[twin_name] = [=](Replay& r) {
    MPI_Request* request = r.new_request();
    make(r, [&](auto... arguments) { twin(arguments..., request); });
  };
}
#define TWINS(name, twin, ...) add_twins(table, #name, MPI_##name, #twin, MPI_##twin, __VA_ARGS__)

void add_process_calls(Table& table) {
  table["Init"] = [](Replay&) { MPI_Init(nullptr, nullptr); };
  table["Finalize"] = [](Replay&) { MPI_Finalize(); };
  table["work"] = table["exit"] = [](Replay&) {};
  table["Wtime"] = [](Replay&) { MPI_Wtime(); };
  table["Pcontrol"] = [](Replay& r) { MPI_Pcontrol(r.tag(0)); };
  table["flops"] = [](Replay& r) { smpi_execute_flops(r.real(0)); };
  table["phase"] = [](Replay& r) { meshmul_record_phase(r.name(0)); };
  table["uncounted"] = [](Replay& r) { meshmul_note_operations(r.name(0), r.real(1)); };
  table["sleep"] = [](Replay& r) {
    const timespec time{r.whole(0), std::lround((r.real(0) - r.whole(0)) * 1e9)};
    nanosleep(&time, nullptr);
  };
}

void add_messages(Table& table) {
  const auto send = [](Replay& r, auto call) {
    call(r.send_buffer(r.whole(3)), r.whole(3), MPI_BYTE, r.peer(1), r.whole(2), r.comm());
  };
  TWINS(Send, Isend, send);
  TWINS(Ssend, Issend, send);
  TWINS(Bsend, Ibsend, send);
  TWINS(Rsend, Irsend, send);
  table["Recv"] = [](Replay& r) {
    MPI_Recv(r.receive_buffer(r.whole(3)), r.whole(3), MPI_BYTE, r.peer(1), r.tag(2), r.comm(), MPI_STATUS_IGNORE);
  };
  table["Irecv"] = [](Replay& r) {
    MPI_Request* request = r.new_request();
    MPI_Irecv(r.receive_buffer(r.whole(3)), r.whole(3), MPI_BYTE, r.peer(1), r.tag(2), r.comm(), request);
  };
  table["Sendrecv"] = [](Replay& r) {
    MPI_Sendrecv(r.send_buffer(r.whole(3)), r.whole(3), MPI_BYTE, r.peer(1), r.whole(2), r.receive_buffer(r.whole(6)),
                 r.whole(6), MPI_BYTE, r.peer(4), r.tag(5), r.comm(), MPI_STATUS_IGNORE);
  };
  table["Sendrecv_replace"] = [](Replay& r) {
    MPI_Sendrecv_replace(r.receive_buffer(r.whole(3)), r.whole(3), MPI_BYTE, r.peer(1), r.whole(2), r.peer(4), r.tag(5),
                         r.comm(), MPI_STATUS_IGNORE);
  };
  table["Probe"] = [](Replay& r) { MPI_Probe(r.peer(1), r.tag(2), r.comm(), MPI_STATUS_IGNORE); };
  table["Mprobe"] = [](Replay& r) {
    MPI_Mprobe(r.peer(1), r.tag(2), r.comm(), &r.messages[r.whole(3)], MPI_STATUS_IGNORE);
  };
  table["Mrecv"] = [](Replay& r) {
    MPI_Mrecv(r.receive_buffer(r.whole(1)), r.whole(1), MPI_BYTE, &r.messages.at(r.whole(0)), MPI_STATUS_IGNORE);
  };
  table["Imrecv"] = [](Replay& r) {
    MPI_Request* request = r.new_request();
    MPI_Imrecv(r.receive_buffer(r.whole(1)), r.whole(1), MPI_BYTE, &r.messages.at(r.whole(0)), request);
  };
  table["Wait"] = [](Replay& r) {
    MPI_Wait(&r.requests.at(r.whole(0)), MPI_STATUS_IGNORE);
    r.requests.erase(r.whole(0));
  };
  table["Waitall"] = [](Replay& r) {
    std::vector<MPI_Request> requests;
    for (const int number : r.rest(0)) {
      requests.push_back(r.requests.at(number));
      r.requests.erase(number);
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  };
  table["Request_free"] = [](Replay& r) { MPI_Request_free(&r.requests.at(r.whole(0))); };
  table["Buffer_attach"] = [](Replay& r) { MPI_Buffer_attach(r.receive_buffer(r.whole(0)), r.whole(0)); };
  table["Buffer_detach"] = [](Replay&) {
    void* buffer = nullptr;
    int size = 0;
    MPI_Buffer_detach(static_cast<void*>(&buffer), &size);
  };
}

void add_collectives(Table& table) {
  TWINS(Barrier, Ibarrier, [](Replay& r, auto call) { call(r.comm()); });
  TWINS(Bcast, Ibcast,
        [](Replay& r, auto call) { call(r.receive_buffer(r.real(2)), r.whole(2), MPI_BYTE, r.whole(1), r.comm()); });
  const auto tree = [](Replay& r, auto call) {
    const double all = r.real(2) * r.members();
    call(r.send_buffer(all), r.whole(2), MPI_BYTE, r.receive_buffer(all), r.whole(2), MPI_BYTE, r.whole(1), r.comm());
  };
  TWINS(Gather, Igather, tree);
  TWINS(Scatter, Iscatter, tree);
  const auto at_root = [](Replay& r) {
    std::vector<int> sizes = r.rest(3);
    sizes.resize(r.members());
    return Pieces(sizes);
  };
  TWINS(Gatherv, Igatherv, [=](Replay& r, auto call) {
    const Pieces in = at_root(r);
    call(r.send_buffer(r.real(2)), r.whole(2), MPI_BYTE, r.receive_buffer(in.largest), in.sizes.data(),
         in.starts.data(), MPI_BYTE, r.whole(1), r.comm());
  });
  TWINS(Scatterv, Iscatterv, [=](Replay& r, auto call) {
    const Pieces out = at_root(r);
    call(r.send_buffer(out.largest), out.sizes.data(), out.starts.data(), MPI_BYTE, r.receive_buffer(r.real(2)),
         r.whole(2), MPI_BYTE, r.whole(1), r.comm());
  });
  const auto all = [](Replay& r, auto call) {
    const double bytes = r.real(1) * r.members();
    call(r.send_buffer(bytes), r.whole(1), MPI_BYTE, r.receive_buffer(bytes), r.whole(1), MPI_BYTE, r.comm());
  };
  TWINS(Allgather, Iallgather, all);
  TWINS(Alltoall, Ialltoall, all);
  TWINS(Allgatherv, Iallgatherv, [](Replay& r, auto call) {
    const Pieces in(r.list(1, r.members()));
    int me = 0;
    MPI_Comm_rank(r.comm(), &me);
    call(r.send_buffer(in.largest), in.sizes[me], MPI_BYTE, r.receive_buffer(in.largest), in.sizes.data(),
         in.starts.data(), MPI_BYTE, r.comm());
  });
  const auto uneven = [](auto types_for) {
    return [=](Replay& r, auto call) {
      const Pieces out(r.list(1, r.members())), in(r.list(1 + r.members(), r.members()));
      const std::vector<MPI_Datatype> types(r.members(), MPI_BYTE);
      call(r.send_buffer(out.largest), out.sizes.data(), out.starts.data(), types_for(types),
           r.receive_buffer(in.largest), in.sizes.data(), in.starts.data(), types_for(types), r.comm());
    };
  };
  TWINS(Alltoallv, Ialltoallv, uneven([](const auto& types) { return types[0]; }));
  TWINS(Alltoallw, Ialltoallw, uneven([](const auto& types) { return types.data(); }));
}

void add_reductions(Table& table) {
  // `more` follows the operation among the arguments.
  const auto reduce = [](Replay& r, auto call, auto count, double items, auto... more) {
    const double bytes = items * r.real(1);
    call(r.send_buffer(bytes), r.receive_buffer(bytes), count, r.item(r.whole(1), r.whole(2)), r.operation(r.whole(3)),
         more...);
  };
  const auto for_all = [=](Replay& r, auto call) { reduce(r, call, r.whole(4), r.real(4), r.comm()); };
  TWINS(Reduce, Ireduce, [=](Replay& r, auto call) { reduce(r, call, r.whole(4), r.real(4), r.whole(5), r.comm()); });
  TWINS(Allreduce, Iallreduce, for_all);
  TWINS(Scan, Iscan, for_all);
  TWINS(Exscan, Iexscan, for_all);
  TWINS(Reduce_scatter_block, Ireduce_scatter_block,
        [=](Replay& r, auto call) { reduce(r, call, r.whole(4), r.real(4) * r.members(), r.comm()); });
  TWINS(Reduce_scatter, Ireduce_scatter, [=](Replay& r, auto call) {
    const std::vector<int> counts = r.list(4, r.members());
    reduce(r, call, counts.data(), std::accumulate(counts.begin(), counts.end(), 0.), r.comm());
  });
  table["Reduce_local"] = [=](Replay& r) { reduce(r, MPI_Reduce_local, r.whole(4), r.real(4)); };
}

void add_neighbour_collectives(Table& table) {
  // Its pieces for the neighbours, and room for the largest from each.
  const auto pieces = [](Replay& r) {
    int sources = 0, destinations = 0, is_weighted = 0;
    MPI_Dist_graph_neighbors_count(r.comm(), &sources, &destinations, &is_weighted);
    Pieces out(r.list(2, destinations)), in(std::vector(sources, r.whole(1)));
    return std::tuple(r.send_buffer(1. * out.largest * destinations), out, r.receive_buffer(r.real(1) * sources), in);
  };
  const auto even = [=](Replay& r, auto call) {
    const auto [send_buffer, out, receive_buffer, in] = pieces(r);
    call(send_buffer, out.largest, MPI_BYTE, receive_buffer, in.largest, MPI_BYTE, r.comm());
  };
  TWINS(Neighbor_allgather, Ineighbor_allgather, even);
  TWINS(Neighbor_alltoall, Ineighbor_alltoall, even);
  TWINS(Neighbor_allgatherv, Ineighbor_allgatherv, [=](Replay& r, auto call) {
    const auto [send_buffer, out, receive_buffer, in] = pieces(r);
    call(send_buffer, out.largest, MPI_BYTE, receive_buffer, in.sizes.data(), in.starts.data(), MPI_BYTE, r.comm());
  });
  TWINS(Neighbor_alltoallv, Ineighbor_alltoallv, [=](Replay& r, auto call) {
    const auto [send_buffer, out, receive_buffer, in] = pieces(r);
    call(send_buffer, out.sizes.data(), out.starts.data(), MPI_BYTE, receive_buffer, in.sizes.data(), in.starts.data(),
         MPI_BYTE, r.comm());
  });
  TWINS(Neighbor_alltoallw, Ineighbor_alltoallw, [=](Replay& r, auto call) {
    const auto [send_buffer, out, receive_buffer, in] = pieces(r);
    const std::vector<MPI_Aint> starts(out.sizes.size() + in.sizes.size());
    const std::vector<MPI_Datatype> types(starts.size(), MPI_BYTE);
    call(send_buffer, out.sizes.data(), starts.data(), types.data(), receive_buffer, in.sizes.data(), starts.data(),
         types.data(), r.comm());
  });
}

MPI_Group part_of(MPI_Group whole, const std::vector<int>& members) {
  MPI_Group part = MPI_GROUP_NULL;
  MPI_Group_incl(whole, static_cast<int>(members.size()), members.data(), &part);
  return part;
}

void add_communicators(Table& table) {
  const auto making = [](auto make) {
    return [=](Replay& r) {
      MPI_Comm made = MPI_COMM_NULL;
      make(r, &made);
      if (made != MPI_COMM_NULL) r.communicators.push_back(made);
    };
  };
  table["Comm_split"] = making([](Replay& r, MPI_Comm* made) {
    MPI_Comm_split(r.comm(), r.peer(1) == MPI_PROC_NULL ? MPI_UNDEFINED : r.whole(1), r.whole(2), made);
  });
  table["Comm_dup"] = making([](Replay& r, MPI_Comm* made) { MPI_Comm_dup(r.comm(), made); });
  table["Comm_idup"] = making([](Replay& r, MPI_Comm* made) { MPI_Comm_idup(r.comm(), made, r.new_request()); });
  table["Comm_create_group"] = making([](Replay& r, MPI_Comm* made) {
    MPI_Group whole = MPI_GROUP_NULL;
    MPI_Comm_group(r.comm(), &whole);
    MPI_Comm_create_group(r.comm(), part_of(whole, r.rest(2)), r.whole(1), made);
  });
  table["neighbours"] = [](Replay& r) {
    const std::vector<int> sources = r.list(2, r.whole(1)), destinations = r.rest(2 + sources.size());
    MPI_Dist_graph_create_adjacent(r.comm(), r.whole(1), sources.data(), MPI_UNWEIGHTED,
                                   static_cast<int>(destinations.size()), destinations.data(), MPI_UNWEIGHTED,
                                   MPI_INFO_NULL, 0, &r.comm());
  };
}

void add_windows(Table& table) {
  table["Win_create"] = [](Replay& r) {
    MPI_Win_create(r.receive_buffer(INT_MAX), INT_MAX, 1, MPI_INFO_NULL, r.comm(), &r.windows.emplace_back());
  };
  table["Win_free"] = [](Replay& r) { MPI_Win_free(&r.window()); };
  table["Win_fence"] = [](Replay& r) {
    MPI_Win_fence((r.whole(1) ? MPI_MODE_NOPRECEDE : 0) | (r.whole(2) ? MPI_MODE_NOSUCCEED : 0), r.window());
  };
  table["Win_lock"] = [](Replay& r) {
    MPI_Win_lock(r.whole(2) ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED, r.peer(1), 0, r.window());
  };
  table["Win_lock_all"] = [](Replay& r) { MPI_Win_lock_all(0, r.window()); };
  for (const auto& [name, call] : std::map<std::string_view, decltype(&MPI_Win_unlock)>{
           {"Win_unlock", MPI_Win_unlock}, {"Win_flush", MPI_Win_flush}, {"Win_flush_local", MPI_Win_flush_local}})
    table[name] = [call = call](Replay& r) { call(r.peer(1), r.window()); };
  for (const auto& [name, call] :
       std::map<std::string_view, decltype(&MPI_Win_wait)>{{"Win_unlock_all", MPI_Win_unlock_all},
                                                           {"Win_flush_all", MPI_Win_flush_all},
                                                           {"Win_flush_local_all", MPI_Win_flush_local_all},
                                                           {"Win_complete", MPI_Win_complete},
                                                           {"Win_wait", MPI_Win_wait}})
    table[name] = [call = call](Replay& r) { call(r.window()); };
  const auto epoch = [](auto call) {
    return [=](Replay& r) {
      MPI_Group whole = MPI_GROUP_NULL;
      MPI_Win_get_group(r.window(), &whole);
      call(part_of(whole, r.rest(1)), 0, r.window());
    };
  };
  table["Win_post"] = epoch(MPI_Win_post);
  table["Win_start"] = epoch(MPI_Win_start);

  const auto transfer = [](Replay& r, auto call, auto... op) {
    call(r.send_buffer(r.real(2)), r.whole(2), MPI_BYTE, r.peer(1), 0, r.whole(2), MPI_BYTE, op..., r.window());
  };
  TWINS(Put, Rput, transfer);
  TWINS(Get, Rget, transfer);
  TWINS(Accumulate, Raccumulate, [=](Replay& r, auto call) { transfer(r, call, MPI_REPLACE); });
  TWINS(Get_accumulate, Rget_accumulate, [](Replay& r, auto call) {
    call(r.send_buffer(r.real(2)), r.whole(2), MPI_BYTE, r.receive_buffer(r.real(2)), r.whole(2), MPI_BYTE, r.peer(1),
         0, r.whole(2), MPI_BYTE, r.whole(3) ? MPI_REPLACE : MPI_NO_OP, r.window());
  });
  table["Fetch_and_op"] = table["Compare_and_swap"] = table["Get_accumulate"];
}

#undef TWINS

}  // namespace

const Table& replayers() {
  static const Table table = [] {
    Table all;
    for (const auto add : {add_process_calls, add_messages, add_collectives, add_reductions, add_neighbour_collectives,
                           add_communicators, add_windows})
      add(all);
    return all;
  }();
  return table;
}

}  // namespace simulator::recording
