#include "simulator/mpi/library/window.hpp"

#include "simulator/mpi/checks/checks.hpp"
#include "simulator/mpi/library/collectives.hpp"
#include "simulator/mpi/library/signals.hpp"
#include "simulator/mpi/library/world.hpp"
#include "simulator/mpi/library/zeroed_memory.hpp"

namespace simulator::mpi {
namespace {

enum EpochTag { exposure_begins, access_ends };

// A message to this rank may be another's request, whose end would wake only that rank.
void wait_for_all(const std::vector<RequestPointer>& requests) {
  for (const RequestPointer& request : requests) {
    self().wait_until([&] { return request->is_done; });
    self().wait(*request);
  }
}

std::shared_ptr<void> zeroed_memory(MPI_Aint size) {
  std::shared_ptr<void> memory(allocate_zeroed(size + 1), std::free);
  if (!memory) fail(MPI_ERR_NO_MEM, "there is no memory for {} bytes", size);
  world().heap.clear(address_of(memory.get()), address_of(memory.get()) + size);
  return memory;
}

void check_matches_target(const Buffer& origin, const Buffer& target) {
  if (const auto differ = first_difference(*origin.type(), *target.type(), std::min(origin.size(), target.size())))
    report(mistake::signature, here(),
           fmt::format("the origin's datatype has {} where the target's has {}", in_words(differ->first),
                       in_words(differ->second)));
}

}  // namespace

void Lock::admit(const Timestamp& now) {
  while (!waiting_.empty() && (holders_ == 0 || (!is_exclusive_ && !waiting_.front().second))) {
    ++holders_;
    is_exclusive_ = waiting_.front().second;
    waiting_.front().first->complete(now);
    waiting_.pop_front();
  }
}

void Lock::acquire(bool is_exclusive) {
  const auto request = new_request(self().rank);
  waiting_.emplace_back(request, is_exclusive);
  admit(self().now());
  self().wait(*request);
}

void Lock::release() {
  --holders_;
  admit(self().now());
}

Handles<MPI_Win, Window>& windows() {
  static Handles<MPI_Win, Window> table("window", MPI_ERR_WIN);
  return table;
}

Window& window(MPI_Win handle) {
  Window& found = *windows()[handle];
  self().error_scope = found;
  return found;
}

MPI_Win Window::create(MPI_Comm comm, int flavour, void* base, MPI_Aint size, int unit) {
  Communicator& parent = communicator(comm);
  if (size < 0 || unit < 1) fail(MPI_ERR_SIZE, "the window has {} bytes in units of {}", size, unit);
  const auto made = std::make_shared<Window>();
  check_collective(parent);
  if (flavour == MPI_WIN_FLAVOR_CREATE && base) claimed({base, size, MPI_BYTE}, Access::expose);
  require(flavour != MPI_WIN_FLAVOR_CREATE || base || size == 0, MPI_ERR_BUFFER,
          "the memory for its {} bytes is a null pointer", size);
  made->exposed_ = self().buffers.keep();
  made->comm = {{}, next_context(parent), parent.group, parent.me};
  made->error_handler = error_handlers()[MPI_ERRORS_ARE_FATAL];
  std::tie(made->flavour, made->base, made->size, made->unit) = std::tie(flavour, base, size, unit);
  if (flavour == MPI_WIN_FLAVOR_ALLOCATE) made->base = (made->allocation_ = zeroed_memory(size)).get();
  // The members tell each other where their memory is. That takes the time of these messages, which wait for all.
  static std::map<int, std::shared_ptr<SetupBarrier>> opening;
  std::shared_ptr<SetupBarrier>& peers = opening[made->comm.context];
  if (!peers) peers = std::make_shared<SetupBarrier>(SetupBarrier{0, std::vector<std::any>(parent.size())});
  peers->brought[parent.me] = made;
  made->peers_ = peers;
  Collective addresses = gathering(made->comm, collectives::all_gather_by_doubling, Data::dummy(sizeof(void*)));
  addresses.title = "recursive doubling of one address";
  self().wait(*start_collective(made->comm, std::move(addresses), {}));
  opening.erase(made->comm.context);
  if (flavour == MPI_WIN_FLAVOR_SHARED && !made->allocation_) {
    MPI_Aint total = 0, offset = 0;
    for (int member = 0; member < parent.size(); ++member) total += made->peer(member).size;
    const std::shared_ptr<void> memory = zeroed_memory(total);
    for (int member = 0; member < parent.size(); offset += made->peer(member++).size) {
      made->at_member(member).allocation_ = memory;
      made->at_member(member).base = static_cast<std::byte*>(memory.get()) + offset;
    }
  }
  if (parent.size() > 1)
    check_regularly(
        [](const ucontext_t& context) { return world().depth == 0 && world().spin_watch.is_spinning(context); });
  const MPI_Win handle = windows().add(made);
  made->handle = handle;
  return handle;
}

void Window::barrier() {
  Collective barrier = barrier_collective(comm);
  const std::string title = fmt::format("barriers by {}", barrier.title);
  barrier.title = title;
  self().wait(*start_collective(comm, std::move(barrier), {}));
}

void Window::close() {
  if (!claims_.empty() || targets_ || !locked_.empty())
    report(mistake::open_epoch, here(), "the window still has a lock, or transfers that nothing has ended");
  self().buffers.release(exposed_);
  attributes.erase_all(handle);
  fence(0);
  peers_.reset();
}

BuffersInUse::Claims Window::keep_buffers(int member) {
  BuffersInUse::Claims claims = self().buffers.keep(true);
  if (!claims.empty()) std::ranges::copy(claims, std::back_inserter(claims_[member]));
  return claims;
}

void Window::release_buffers(std::optional<int> member) {
  const auto first = member ? claims_.lower_bound(*member) : claims_.begin();
  const auto last = member ? claims_.upper_bound(*member) : claims_.end();
  std::for_each(first, last, [](const auto& entry) { self().buffers.release(entry.second); });
  claims_.erase(first, last);
}

void Window::fence(int assertions) {
  check_collective(comm);
  release_buffers();
  if (!(assertions & MPI_MODE_NOPRECEDE)) {
    barrier();
    finish_incoming();
  }
  is_in_fence_ = !(assertions & MPI_MODE_NOSUCCEED);
  barrier();
}

std::vector<RequestPointer> Window::signal(const Group& others, int tag, bool sends) {
  std::vector<RequestPointer> requests;
  for (const Rank rank : others.ranks()) {
    const int member = checked(comm.group->member_of(rank));
    if (member == comm.me) continue;
    requests.push_back(sends ? post_send(self().context(), rank, {comm.context, comm.me, tag}, {}, SendMode::standard)
                             : post_receive(self().context(), {comm.context, member, tag}));
  }
  return requests;
}

// The standard does not let it wait for the origins, so its messages are waited for when the exposure ends.
void Window::post(const Group& origins) {
  completions_ = signal(origins, exposure_begins, true);
  origins_ = &origins;
  is_exposed_ = true;
}

void Window::start(const Group& targets) {
  wait_for_all(signal(targets, exposure_begins, false));
  targets_ = &targets;
}

void Window::complete() {
  if (!targets_) fail(MPI_ERR_RMA_SYNC, "MPI_Win_start has not been called");
  release_buffers();
  signal(*std::exchange(targets_, nullptr), access_ends, true);
  finish_incoming();
}

bool Window::finish_exposure(bool blocks) {
  require(is_exposed_, MPI_ERR_RMA_SYNC, "MPI_Win_post has not been called");
  if (origins_)
    for (RequestPointer& request : signal(*std::exchange(origins_, nullptr), access_ends, false))
      completions_.push_back(std::move(request));
  const auto all_done = [this] {
    return std::ranges::all_of(completions_, [](const auto& one) { return one->is_done; });
  };
  if (!blocks && !self().poll(all_done)) return false;
  is_exposed_ = false;
  wait_for_all(std::exchange(completions_, {}));
  finish_incoming();
  return true;
}

int Window::checked(int member) const {
  comm.group->rank_of(member, "target");
  return member;
}

void Window::lock(int member, bool is_exclusive) {
  if (!locked_.insert(checked(member)).second) fail(MPI_ERR_RMA_SYNC, "this rank has already locked rank {}", member);
  at_member(member).lock_.acquire(is_exclusive);
}

void Window::unlock(int member) {
  if (locked_.erase(member) == 0) fail(MPI_ERR_RMA_SYNC, "this rank has not locked rank {}", member);
  release_buffers(member);
  flush(member);
  at_member(member).lock_.release();
}

// Reading one's own memory takes no time, so a loop that waits for another member's write would stop the clock.
void Window::allow_for_spinning() const {
  if (comm.size() > 1) self().allow_for_spinning();
}

void Window::flush(int member) {
  if (member == comm.me) allow_for_spinning();
  if (const auto issued = issued_.extract(member)) wait_for_all(issued.mapped());
}

void Window::finish_incoming() { wait_for_all(std::exchange(incoming_, {})); }

Buffer Window::memory_of(const Target& target) const {
  const Window& owner = peer(target.member);
  if (!is_in_fence_ && !targets_ && !locked_.contains(target.member))
    fail(MPI_ERR_RMA_SYNC, "no MPI_Win_fence, MPI_Win_start or MPI_Win_lock has opened the window");
  const auto type = datatypes()[target.type];
  const TypeMap& map = type->map;
  const MPI_Aint offset = target.displacement * owner.unit,
                 count = non_negative(target.count, "the count", MPI_ERR_COUNT);
  const MPI_Aint first = offset + map.true_lower(), end = first + (count - 1) * map.extent() + map.true_extent();
  if (flavour != MPI_WIN_FLAVOR_DYNAMIC && count > 0 && (first < 0 || end > owner.size))
    fail(MPI_ERR_RMA_RANGE, "bytes {} to {} are not within the {} bytes of rank {}'s window", first, end, owner.size,
         target.member);
  return Buffer::at_address(reinterpret_cast<MPI_Aint>(owner.base) + offset, count, type);
}

RequestPointer Window::transfer(int member, bool is_outward, std::size_t bytes) {
  const Rank other = comm.group->rank_of(member), own = self().rank, to = is_outward ? other : own;
  RequestPointer request = post_transfer(self().context(), is_outward ? own : other, to, bytes);
  request->then = [own, to](const Request& done) {
    for (const Rank rank : {own, to}) world().notice(rank, &done);
  };
  add_pending(issued_[member], request);
  add_pending(at_member(is_outward ? member : comm.me).incoming_, request);
  return request;
}

RequestPointer Window::put(const Buffer& origin, const Target& target) {
  self().rule_out_spinning();
  const Buffer memory = memory_of(target);
  check_matches_target(claimed(origin, Access::read), memory);
  memory.unpack(origin.view(), self().rank);
  return transfer(target.member, true, origin.size());
}

RequestPointer Window::get(const Buffer& origin, const Target& target) {
  allow_for_spinning();
  return read(origin, target);
}

RequestPointer Window::read(const Buffer& origin, const Target& target) {
  const Buffer memory = memory_of(target);
  check_matches_target(claimed(origin, Access::write), memory);
  const Data data = memory.pack();
  origin.unpack(data, comm.group->rank_of(target.member));
  return transfer(target.member, false, data.size());
}

void Window::accumulate(const std::optional<Buffer>& origin, const std::optional<Buffer>& result, const Target& target,
                        MPI_Op op) {
  const Buffer memory = memory_of(target);
  const Reduction reduction(op, target.type);
  if (origin) check_matches_target(claimed(*origin, Access::read), memory);
  const Data operand = origin ? origin->pack() : Data();
  result ? allow_for_spinning() : self().rule_out_spinning();
  if (result) at_member(target.member).atomic_.acquire(true);
  if (result) read(*result, target);
  if (origin) memory.fill(reduction(operand, memory.pack()));
  if (result) flush(target.member);
  if (origin) transfer(target.member, true, operand.size());
  flush(target.member);
  if (result) at_member(target.member).atomic_.release();
}

void Window::compare_and_swap(const Buffer& origin, const Buffer& expected, const Buffer& result,
                              const Target& target) {
  const Buffer memory = memory_of(target);
  const Data replacement = claimed(origin, Access::read).pack(),
             wanted = claimed(expected, Access::read).pack().or_zeros();
  allow_for_spinning();
  at_member(target.member).atomic_.acquire(true);
  const Data found = memory.pack().or_zeros();
  const bool swaps = std::equal(found.start(), found.start() + found.size(), wanted.start());
  read(result, target);
  if (swaps) memory.fill(replacement);
  flush(target.member);
  if (swaps) transfer(target.member, true, replacement.size());
  at_member(target.member).atomic_.release();
}

}  // namespace simulator::mpi
