// Groups, communicators and their topologies.
#include <fmt/ranges.h>

#include <climits>

#include "simulator/mpi/calls/entry.hpp"
#include "simulator/mpi/checks/checks.hpp"

namespace simulator::mpi {
namespace {

const Group& group_of(MPI_Group handle) { return *groups()[handle]; }

/// For a call that all its members must make.
MPI_Comm collectively(MPI_Comm handle) {
  check_collective(communicator(handle));
  return handle;
}

// NOLINTNEXTLINE(modernize-avoid-c-arrays)
using Range = int[3];

const Group& in_ranges(const Group& group, int count, Range* ranges) {
  const Group* all = &Group::of({});
  for (const auto& [first, last, step] : array_of(ranges, count)) {
    if (step == 0) fail(MPI_ERR_ARG, "the stride of a range is 0");
    const bool leads_there = first == last || (first < last) == (step > 0);
    require(leads_there, MPI_ERR_ARG, "the stride of a range leads away from its end");
    if (!leads_there) continue;
    group.rank_of(first);
    const auto steps = static_cast<int>((std::int64_t{last} - first) / step);
    group.rank_of(first + steps * step);
    const int size = all->size() + steps + 1;
    all = &all->followed_by(group.range(first, steps + 1, step));
    if (all->size() < size) fail(MPI_ERR_RANK, "the list names a rank twice");
  }
  return *all;
}

MPI_Comm duplicate(MPI_Comm handle, int context) {
  const Communicator& original = communicator(handle);
  const MPI_Comm copy = new_communicator(original, *original.group, context, original.topology);
  communicators()[copy]->attributes = original.attributes.duplicate(handle);
  return copy;
}

void free_communicator(MPI_Comm& handle) {
  if (handle == MPI_COMM_WORLD || handle == MESHMUL_COMM_SELF)
    fail(MPI_ERR_COMM, "a predefined communicator cannot be freed");
  communicator(handle).attributes.erase_all(handle);
  self().last_communicator = &self().world_communicator;
  communicators().free(handle);
}

bool get_attribute(MPI_Comm handle, int key, void* value) {
  const Communicator& comm = communicator(handle);
  static std::map<int, int> predefined{{MPI_TAG_UB, INT_MAX},
                                       {MPI_TAG_LB, 0},
                                       {MPI_HOST, MPI_PROC_NULL},
                                       {MPI_IO, MPI_ANY_SOURCE},
                                       {MPI_APPNUM, 0},
                                       {MPI_WTIME_IS_GLOBAL, 1},
                                       {MPI_LASTUSEDCODE, MPI_ERR_LASTCODE},
                                       {MPI_UNIVERSE_SIZE, self().world_communicator.size()}};
  if (!predefined.contains(key)) return comm.attributes.get(key, value);
  at(static_cast<int**>(value)) = &predefined[key];
  return true;
}

template <class Kind>
const Kind& topology_of(MPI_Comm handle) {
  const auto* topology = std::get_if<Kind>(&communicator(handle).topology);
  if (!topology)
    fail(MPI_ERR_TOPOLOGY, "the communicator has no {} topology",
         std::is_same_v<Kind, Cartesian> ? "Cartesian" : "such graph");
  return *topology;
}

/// Ranks are never reordered: the first take the nodes of a topology.
int node_taken(const Communicator& comm, int nodes) {
  if (nodes > comm.size())
    fail(MPI_ERR_DIMS, "the topology needs {} ranks, and the communicator has {}", nodes, comm.size());
  return comm.me < nodes ? comm.me : MPI_UNDEFINED;
}

MPI_Comm with_topology(MPI_Comm handle, int nodes, Topology topology) {
  const Communicator& comm = communicator(handle);
  node_taken(comm, nodes);
  return communicator_of(comm, comm.group->range(0, nodes, 1), std::move(topology));
}

MPI_Comm part_of_grid(MPI_Comm handle, Ints kept) {
  const auto& grid = topology_of<Cartesian>(handle);
  const Communicator& comm = communicator(handle);
  const std::vector<int> place = grid.place_of(comm.me);
  Cartesian part;
  int colour = 0;
  for (int axis = 0; axis < grid.axes(); ++axis)
    if (array_of(kept, grid.axes())[axis]) {
      part.sides.push_back(grid.sides[axis]);
      part.wraps.push_back(grid.wraps[axis]);
    } else {
      colour = colour * grid.sides[axis] + place[axis];
    }
  return split(comm, colour, comm.me, part);
}

std::vector<int> weights_of(Ints weights, int count) {
  return weights == MPI_UNWEIGHTED || count == 0 ? std::vector<int>() : list_of(weights, count);
}

// SMPI's MPI_UNWEIGHTED is null, which a member with no edges may also give for its weights.
bool any_gives_weights(const Communicator& comm, bool gives) {
  const auto meeting = meet(comm, gives);
  return meeting->once<bool>([&] {
    return std::ranges::any_of(meeting->brought, [](const std::any& one) { return std::any_cast<bool>(one); });
  });
}

void check_edges(const Communicator& comm, const std::vector<int>& members, const std::vector<int>& weights) {
  for (const int member : members)
    require(member == MPI_PROC_NULL || (member >= 0 && member < comm.size()), MPI_ERR_RANK,
            "an edge has the end {}, but the ranks are 0 to {}", member, comm.size() - 1);
  for (const int weight : weights) require(weight >= 0, MPI_ERR_ARG, "an edge has the weight {}", weight);
}

MPI_Comm distributed_graph(MPI_Comm handle, int count, Ints sources, Ints degrees, Ints destinations, Ints weights) {
  struct Edge {
    int from, to, weight;
  };
  const Communicator& comm = communicator(handle);
  std::vector<Edge> given;
  for (int source = 0; source < count; ++source)
    for (int edge = 0; edge < non_negative(degrees[source], "a degree"); ++edge)
      given.push_back(
          {sources[source], destinations[given.size()], weights == MPI_UNWEIGHTED ? 1 : weights[given.size()]});
  for (const Edge& edge : given) check_edges(comm, {edge.from, edge.to}, {edge.weight});
  const auto meeting = meet(comm, given);
  Neighbours own = meeting
                       ->once<std::map<int, Neighbours>>([&] {
                         std::map<int, Neighbours> all;
                         for (int member = 0; member < comm.size(); ++member) {
                           all[member];
                           for (const auto [from, to, weight] : meeting->from<std::vector<Edge>>(member)) {
                             all[to].sources.push_back(from), all[to].source_weights.push_back(weight);
                             all[from].destinations.push_back(to), all[from].destination_weights.push_back(weight);
                           }
                         }
                         return all;
                       })
                       .at(comm.me);
  own.is_weighted = any_gives_weights(comm, weights != MPI_UNWEIGHTED);
  return new_communicator(comm, *comm.group, meeting->number, own);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
ENTRY(MPI_Group_size, (MPI_Group group, int* size), at(size) = group_of(group).size());
ENTRY(MPI_Group_rank, (MPI_Group group, int* member), at(member) = group_of(group).member_of(self().rank));
ENTRY(MPI_Group_compare, (MPI_Group one, MPI_Group other, int* result),
      at(result) = group_of(one).compare(group_of(other)));
ENTRY(MPI_Group_translate_ranks, (MPI_Group from, int count, Ints members, MPI_Group to, int* translated), {
  std::vector<int> list = list_of(members, count);
  for (int& member : list)
    if (member != MPI_PROC_NULL) member = group_of(to).member_of(group_of(from).rank_of(member));
  give_list(list, translated, count);
});
ENTRY(MPI_Group_union, (MPI_Group one, MPI_Group other, MPI_Group* made),
      at(made) = handle_of(group_of(one).followed_by(group_of(other))));
ENTRY(MPI_Group_intersection, (MPI_Group one, MPI_Group other, MPI_Group* made),
      at(made) = handle_of(group_of(one).within(group_of(other))));
ENTRY(MPI_Group_difference, (MPI_Group one, MPI_Group other, MPI_Group* made),
      at(made) = handle_of(group_of(one).without(group_of(other))));
ENTRY(MPI_Group_incl, (MPI_Group group, int count, Ints members, MPI_Group* made),
      at(made) = handle_of(group_of(group).including(array_of(members, count))));
ENTRY(MPI_Group_excl, (MPI_Group group, int count, Ints members, MPI_Group* made),
      at(made) = handle_of(group_of(group).without(group_of(group).including(array_of(members, count)))));
ENTRY(MPI_Group_range_incl, (MPI_Group group, int count, Range* ranges, MPI_Group* made),
      at(made) = handle_of(in_ranges(group_of(group), count, ranges)));
ENTRY(MPI_Group_range_excl, (MPI_Group group, int count, Range* ranges, MPI_Group* made),
      at(made) = handle_of(group_of(group).without(in_ranges(group_of(group), count, ranges))));
ENTRY(MPI_Group_free, (MPI_Group * group), groups().free(at(group)));
FORTRAN_HANDLES(MPI_Group, MPI_Group, groups());

ENTRY(MPI_Comm_size, (MPI_Comm comm, int* size), at(size) = communicator(comm).size());
ENTRY(MPI_Comm_rank, (MPI_Comm comm, int* rank), at(rank) = communicator(comm).me);
ENTRY(MPI_Comm_group, (MPI_Comm comm, MPI_Group* group), at(group) = handle_of(*communicator(comm).group));
ENTRY(MPI_Comm_compare, (MPI_Comm one, MPI_Comm other, int* result), {
  const int of_groups = communicator(one).group->compare(*communicator(other).group);
  at(result) = of_groups == MPI_IDENT && one != other ? MPI_CONGRUENT : of_groups;
});
ENTRY(MPI_Comm_test_inter, (MPI_Comm comm, int* flag), communicator(comm), at(flag) = 0);
ENTRY(MPI_Comm_get_parent, (MPI_Comm * parent), at(parent) = MPI_COMM_NULL);
ENTRY(MPI_Comm_dup, (MPI_Comm comm, MPI_Comm* made),
      at(made) = duplicate(comm, meet(communicator(collectively(comm)))->number));
ENTRY(MPI_Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm* made), {
  at(made) = duplicate(comm, meet(communicator(collectively(comm)))->number);
  communicator(*made).info = info_from(info);
});
ENTRY(MPI_Comm_idup, (MPI_Comm comm, MPI_Comm* made, MPI_Request* request), {
  at(made) = duplicate(comm, next_context(communicator(collectively(comm))));
  at(request) = handle_of(finished_request());
});
ENTRY(MPI_Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm* made),
      at(made) = communicator_of(communicator(collectively(comm)), group_of(group)));
ENTRY(MPI_Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* made),
      require(tag >= 0, MPI_ERR_TAG, "the tag is {}, and must not be negative", tag),
      at(made) = communicator_of(communicator(comm), group_of(group)));
ENTRY(MPI_Comm_split, (MPI_Comm comm, int colour, int key, MPI_Comm* made),
      at(made) = split(communicator(collectively(comm)), colour, key));
ENTRY(MPI_Comm_split_type, (MPI_Comm comm, int kind, int key, MPI_Info, MPI_Comm* made), {
  require(kind == MPI_COMM_TYPE_SHARED || kind == MPI_UNDEFINED, MPI_ERR_ARG,
          "the type is {}, and not MPI_COMM_TYPE_SHARED", kind);
  const int node = world().machine.node_of(self().rank);
  at(made) = split(communicator(collectively(comm)), kind == MPI_COMM_TYPE_SHARED ? node : MPI_UNDEFINED, key);
});
ENTRY(MPI_Comm_free, (MPI_Comm * comm), free_communicator(at(comm)));
ENTRY(MPI_Comm_disconnect, (MPI_Comm * comm), free_communicator(at(comm)));
ENTRY(MPI_Comm_set_name, (MPI_Comm comm, const char* name), communicator(comm).name = &at(name));
ENTRY(MPI_Comm_get_name, (MPI_Comm comm, char* name, int* length),
      give_text(communicator(comm).name, name, MPI_MAX_OBJECT_NAME, length));
ENTRY(MPI_Comm_set_info, (MPI_Comm comm, MPI_Info info), communicator(comm).info = info_from(info));
ENTRY(MPI_Comm_get_info, (MPI_Comm comm, MPI_Info* info), at(info) = handle_of(communicator(comm).info));
FORTRAN_HANDLES(MPI_Comm, MPI_Comm, communicators());

ENTRY(MPI_Comm_create_keyval, (MPI_Copy_function * copy, MPI_Delete_function* erase, int* key, void* extra),
      at(key) = new_attribute_key(copy, erase, extra));
ENTRY(MPI_Keyval_create, (MPI_Copy_function * copy, MPI_Delete_function* erase, int* key, void* extra),
      at(key) = new_attribute_key(copy, erase, extra));
ENTRY(MPI_Comm_free_keyval, (int* key), free_attribute_key(at(key)));
ENTRY(MPI_Keyval_free, (int* key), free_attribute_key(at(key)));
ENTRY(MPI_Comm_set_attr, (MPI_Comm comm, int key, void* value), communicator(comm).attributes.set(comm, key, value));
ENTRY(MPI_Attr_put, (MPI_Comm comm, int key, void* value), communicator(comm).attributes.set(comm, key, value));
ENTRY(MPI_Comm_get_attr, (MPI_Comm comm, int key, void* value, int* found),
      at(found) = get_attribute(comm, key, value));
ENTRY(MPI_Attr_get, (MPI_Comm comm, int key, void* value, int* found), at(found) = get_attribute(comm, key, value));
ENTRY(MPI_Comm_delete_attr, (MPI_Comm comm, int key), communicator(comm).attributes.erase(comm, key));
ENTRY(MPI_Attr_delete, (MPI_Comm comm, int key), communicator(comm).attributes.erase(comm, key));

ENTRY(MPI_Comm_create_errhandler, (MPI_Comm_errhandler_fn * function, MPI_Errhandler* made),
      at(made) = new_error_handler(function));
ENTRY(MPI_Errhandler_create, (MPI_Handler_function * function, MPI_Errhandler* made),
      at(made) = new_error_handler(function));
ENTRY(MPI_Comm_set_errhandler, (MPI_Comm comm, MPI_Errhandler handler),
      communicator(comm).error_handler = error_handlers()[handler]);
ENTRY(MPI_Errhandler_set, (MPI_Comm comm, MPI_Errhandler handler),
      communicator(comm).error_handler = error_handlers()[handler]);
ENTRY(MPI_Comm_get_errhandler, (MPI_Comm comm, MPI_Errhandler* handler),
      at(handler) = handle_of(communicator(comm).error_handler));
ENTRY(MPI_Errhandler_get, (MPI_Comm comm, MPI_Errhandler* handler),
      at(handler) = handle_of(communicator(comm).error_handler));
ENTRY(MPI_Comm_call_errhandler, (MPI_Comm comm, int code),
      handle_error({code, "the program raised an error"}, communicator(comm)));

ENTRY(MPI_Topo_test, (MPI_Comm comm, int* kind), {
  constexpr std::array<int, 4> kinds{MPI_UNDEFINED, MPI_CART, MPI_GRAPH, MPI_DIST_GRAPH};
  at(kind) = kinds[communicator(comm).topology.index()];
});
ENTRY(MPI_Dims_create, (int nodes, int axes, int* sides), balance_sides(nodes, array_of(sides, axes)));
ENTRY(MPI_Cart_create, (MPI_Comm comm, int axes, Ints sides, Ints wraps, int, MPI_Comm* made), {
  Cartesian grid{list_of(sides, axes), list_of(wraps, axes)};
  for (int& wrap : grid.wraps) wrap = wrap != 0;
  communicator(comm);
  at(made) = with_topology(collectively(comm), grid.members(), grid);
});
ENTRY(MPI_Cart_map, (MPI_Comm comm, int axes, Ints sides, Ints, int* rank),
      at(rank) = node_taken(communicator(comm), Cartesian{list_of(sides, axes)}.members()));
ENTRY(MPI_Cart_sub, (MPI_Comm comm, Ints kept, MPI_Comm* made), at(made) = part_of_grid(collectively(comm), kept));
ENTRY(MPI_Cartdim_get, (MPI_Comm comm, int* axes), at(axes) = topology_of<Cartesian>(comm).axes());
ENTRY(MPI_Cart_get, (MPI_Comm comm, int room, int* sides, int* wraps, int* place), {
  const auto& grid = topology_of<Cartesian>(comm);
  give_list(grid.sides, sides, room);
  give_list(grid.wraps, wraps, room);
  give_list(grid.place_of(communicator(comm).me), place, room);
});
ENTRY(MPI_Cart_coords, (MPI_Comm comm, int member, int room, int* place), {
  communicator(comm).group->rank_of(member, "rank");
  give_list(topology_of<Cartesian>(comm).place_of(member), place, room);
});
ENTRY(MPI_Cart_rank, (MPI_Comm comm, Ints place, int* member), {
  const auto& grid = topology_of<Cartesian>(comm);
  at(member) = grid.member_at(array_of(place, grid.axes()));
  if (*member == MPI_PROC_NULL)
    fail(MPI_ERR_ARG, "({}) is beyond an edge of the {} grid that is not periodic",
         fmt::join(list_of(place, grid.axes()), ", "), fmt::join(grid.sides, "x"));
});
ENTRY(MPI_Cart_shift, (MPI_Comm comm, int axis, int steps, int* from, int* to), {
  at(from) = topology_of<Cartesian>(comm).shifted(communicator(comm).me, axis, -steps);
  at(to) = topology_of<Cartesian>(comm).shifted(communicator(comm).me, axis, steps);
});

ENTRY(MPI_Graph_create, (MPI_Comm comm, int nodes, Ints ends, Ints edges, int, MPI_Comm* made), {
  Graph graph{list_of(ends, nodes)};
  if (!std::ranges::is_sorted(graph.ends) || (nodes > 0 && ends[0] < 0))
    fail(MPI_ERR_ARG, "the index must count the edges up to each node");
  graph.edges = list_of(edges, nodes == 0 ? 0 : graph.ends.back());
  at(made) = with_topology(collectively(comm), nodes, graph);
});
ENTRY(MPI_Graph_map, (MPI_Comm comm, int nodes, Ints, Ints, int* rank),
      at(rank) = node_taken(communicator(comm), nodes));
ENTRY(MPI_Graphdims_get, (MPI_Comm comm, int* nodes, int* edges), {
  at(nodes) = static_cast<int>(topology_of<Graph>(comm).ends.size());
  at(edges) = static_cast<int>(topology_of<Graph>(comm).edges.size());
});
ENTRY(MPI_Graph_get, (MPI_Comm comm, int most_ends, int most_edges, int* ends, int* edges), {
  give_list(topology_of<Graph>(comm).ends, ends, most_ends);
  give_list(topology_of<Graph>(comm).edges, edges, most_edges);
});
ENTRY(MPI_Graph_neighbors_count, (MPI_Comm comm, int member, int* count),
      at(count) = static_cast<int>(topology_of<Graph>(comm).neighbours_of(member).size()));
ENTRY(MPI_Graph_neighbors, (MPI_Comm comm, int member, int room, int* neighbours),
      give_list(topology_of<Graph>(comm).neighbours_of(member), neighbours, room));

ENTRY(MPI_Dist_graph_create,
      (MPI_Comm comm, int count, Ints sources, Ints degrees, Ints destinations, Ints weights, MPI_Info, int,
       MPI_Comm* made),
      at(made) = distributed_graph(collectively(comm), count, sources, degrees, destinations, weights));
ENTRY(MPI_Dist_graph_create_adjacent,
      (MPI_Comm comm, int in, Ints sources, Ints in_weights, int out, Ints destinations, Ints out_weights, MPI_Info,
       int, MPI_Comm* made),
      {
        const Neighbours own{list_of(sources, in), list_of(destinations, out), weights_of(in_weights, in),
                             weights_of(out_weights, out),
                             any_gives_weights(communicator(collectively(comm)),
                                               in_weights != MPI_UNWEIGHTED || out_weights != MPI_UNWEIGHTED)};
        check_edges(communicator(comm), own.sources, own.source_weights);
        check_edges(communicator(comm), own.destinations, own.destination_weights);
        at(made) = with_topology(comm, communicator(comm).size(), own);
      });
ENTRY(MPI_Dist_graph_neighbors_count, (MPI_Comm comm, int* in, int* out, int* is_weighted), {
  const auto& own = topology_of<Neighbours>(comm);
  at(in) = static_cast<int>(own.sources.size());
  at(out) = static_cast<int>(own.destinations.size());
  at(is_weighted) = own.is_weighted;
});
ENTRY(MPI_Dist_graph_neighbors,
      (MPI_Comm comm, int most_in, int* sources, int* in_weights, int most_out, int* destinations, int* out_weights), {
        const auto& own = topology_of<Neighbours>(comm);
        give_list(own.sources, sources, most_in);
        give_list(own.destinations, destinations, most_out);
        if (own.is_weighted && in_weights != MPI_UNWEIGHTED) give_list(own.source_weights, in_weights, most_in);
        if (own.is_weighted && out_weights != MPI_UNWEIGHTED) give_list(own.destination_weights, out_weights, most_out);
      });
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)

}  // namespace simulator::mpi
