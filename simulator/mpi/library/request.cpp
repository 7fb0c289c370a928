#include "simulator/mpi/library/request.hpp"

#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {

MPI_Status empty_status() { return {MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_SUCCESS, 0, 0}; }

std::size_t bytes_in(const MPI_Status& status) {
  return static_cast<std::size_t>(status.cancelled >> 1) << 32 | static_cast<unsigned>(status.count);
}

void set_bytes(MPI_Status& status, std::size_t bytes) {
  status.count = static_cast<int>(bytes);
  status.cancelled = static_cast<int>(bytes >> 32 << 1) | is_cancelled(status);
}

void add_pending(std::vector<RequestPointer>& pending, RequestPointer request) {
  if (pending.size() == pending.capacity()) std::erase_if(pending, [](const auto& one) { return one->is_done; });
  pending.push_back(std::move(request));
}

namespace {

struct RequestRoom {
  alignas(64) std::array<std::byte, sizeof(Request)> bytes;
};

// Never destroyed, since requests may outlive it.
Pool<RequestRoom>& request_rooms() {
  static auto* const pool = new Pool<RequestRoom>;
  return *pool;
}

}  // namespace

void* Request::operator new(std::size_t /*size*/) { return &request_rooms().take(); }
void Request::operator delete(void* memory) { request_rooms().give_back(*static_cast<RequestRoom*>(memory)); }

void Request::complete_with(Message& awaited_message) {
  message = &awaited_message;
  world().under_way += is_under_way;
  intrusive_ptr_add_ref(this);
  Run::notify(awaited_message, *this);
}

void Request::happen() {
  const RequestPointer kept(this, false);
  world().under_way -= is_under_way;
  if (is_receive && !is_blocking) deliver();
  if (!is_done) complete(message->stamp);
  world().run.release(*message, is_receive ? message->to : message->from, site);
}

void Request::deliver() {
  if (!buffer) return;
  const Data came = std::exchange(data, {});
  if (world().has_loaded_nodes) world().process(owner).fresh_data.note_receive(*buffer, came.size());
  try {
    if (!world().is_unloading) buffer->unpack(came, from);
  } catch (const Error& caught) {
    error = std::make_unique<Error>(caught);
    set_bytes(status, buffer->size());
  }
}

void Request::complete(const Timestamp& at) {
  end = at;
  is_done = true;
  world().note_progress();
  if (listed_at >= 0) world().process(owner).listed_requests.note_done(*this);
  check_could_have_been_first(*this);
  if (then) return std::exchange(then, {})(*this);
  world().notice(owner, this);
}

}  // namespace simulator::mpi
