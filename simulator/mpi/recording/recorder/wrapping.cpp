#include "simulator/mpi/recording/recorder/wrapping.hpp"

#include <thread>

namespace simulator::recording {

CallGuard::CallGuard() {
  ++depth;
  const std::scoped_lock lock(journal().mutex);
  journal().enter();
}

CallGuard::~CallGuard() {
  --depth;
  const std::scoped_lock lock(journal().mutex);
  journal().leave();
}

bool Call::forward() {
  if (!std::exchange(is_forwarded_, true)) {
    const bool is_locked = lock_.owns_lock();
    if (is_locked) lock_.unlock();
    result_ = std::apply(reinterpret_cast<int (*)(MESHMUL_WORDS)>(real_), words_);
    if (is_locked) lock_.lock();
  }
  return result_ == MPI_SUCCESS;
}

MPI_Status* Call::keep_statuses(std::size_t argument, int count) {
  if (as<MPI_Status*>(words_[argument]) == MPI_STATUS_IGNORE) {
    statuses_.resize(std::max(count, 1));
    words_[argument] = reinterpret_cast<Word>(statuses_.data());
  }
  return as<MPI_Status*>(words_[argument]);
}

void Call::note(Numbers numbers, std::string_view name) {
  static const std::thread::id first_thread = std::this_thread::get_id();
  if (std::this_thread::get_id() != first_thread) journal().is_nondeterministic = true;
  if (!forward()) return note_untimed(" that failed");
  Entry& entry = journal().add(name.empty() ? name_ : name, std::move(numbers));
  if (request_) journal().start(entry, request_);
}

void Call::note_untimed(std::string_view detail) {
  journal().untimed.insert("MPI_" + std::string(name_) + std::string(detail));
}

Item item_of(MPI_Datatype type) {
  if (type == MPI_DATATYPE_NULL) return {};
  int integer_count = 0, address_count = 0, type_count = 0, combiner = 0;
  MPI_Type_get_envelope(type, &integer_count, &address_count, &type_count, &combiner);
  MPI_Count size = 0;
  MPI_Type_size_x(type, &size);
  if (size == 0) return {};
  if (type_count == 0) return {static_cast<double>(size), 1};
  std::vector<int> integers(integer_count);
  std::vector<MPI_Aint> addresses(address_count);
  std::vector<MPI_Datatype> parts(type_count);
  MPI_Type_get_contents(type, integer_count, address_count, type_count, integers.data(), addresses.data(),
                        parts.data());
  Item item;
  for (int at = 0; at < type_count; ++at) {
    MPI_Count part_size = 0;
    MPI_Type_size_x(parts[at], &part_size);
    const MPI_Count copies = combiner == MPI_COMBINER_STRUCT ? integers[at + 1] : size / part_size;
    const Item part = item_of(parts[at]);
    item.bytes += static_cast<double>(copies) * part.bytes;
    item.elements += static_cast<double>(copies) * part.elements;
    int ignored = 0, own_parts = 0;
    MPI_Type_get_envelope(parts[at], &ignored, &ignored, &own_parts, &ignored);
    if (own_parts > 0) MPI_Type_free(&parts[at]);
  }
  return item;
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

Neighbours neighbours_in(MPI_Comm comm) {
  int kind = MPI_UNDEFINED, count = 0;
  MPI_Topo_test(comm, &kind);
  Neighbours found;
  if (kind == MPI_DIST_GRAPH) {
    int outgoing = 0, is_weighted = 0;
    MPI_Dist_graph_neighbors_count(comm, &count, &outgoing, &is_weighted);
    found = {std::vector<int>(count), std::vector<int>(outgoing)};
    std::vector<int> weights(count + outgoing + 1);
    MPI_Dist_graph_neighbors(comm, count, found.sources.data(), weights.data(), outgoing, found.destinations.data(),
                             weights.data());
    return found;
  }
  if (kind == MPI_GRAPH) {
    MPI_Graph_neighbors_count(comm, rank_in(comm), &count);
    found.sources.resize(count);
    MPI_Graph_neighbors(comm, rank_in(comm), count, found.sources.data());
    found.destinations = found.sources;
  } else if (kind == MPI_CART) {
    MPI_Cartdim_get(comm, &count);
    for (int axis = 0, before = 0, after = 0; axis < count; ++axis) {
      MPI_Cart_shift(comm, axis, 1, &before, &after);
      found.sources.insert(found.sources.end(), {before, after});
      found.destinations.insert(found.destinations.end(), {after, before});
    }
    found.swap = 1;
  }
  return found;
}

}  // namespace simulator::recording
