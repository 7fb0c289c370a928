#include "simulator/mpi/checks/buffers_in_use.hpp"

#include <xxhash.h>

#include "simulator/mpi/checks/checks.hpp"
#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

using Stretches = std::vector<std::pair<MPI_Aint, MPI_Aint>>;

// A copy would be exact, but copies would fill the memory in a program that never waits for its requests.
std::size_t hash_of(const Buffer& buffer) {
  std::size_t hash = 0;
  buffer.for_each_stretch(buffer.size(), [&](const std::byte* start, std::size_t size, std::size_t /*position*/) {
    hash = XXH3_64bits_withSeed(start, size, hash);
  });
  return hash;
}

bool intersect(const Stretches& left, const Stretches& right) {
  for (auto one = left.begin(), other = right.begin(); one != left.end() && other != right.end();) {
    if (one->first < other->second && other->first < one->second) return true;
    one->second < other->second ? ++one : ++other;
  }
  return false;
}

}  // namespace

struct BuffersInUse::Use {
  /// In order of address.
  const Stretches& stretches() {
    if (!sorted.empty()) return sorted;
    buffer.for_each_stretch(buffer.size(), [&](const std::byte* start, std::size_t size, std::size_t /*position*/) {
      sorted.emplace_back(address_of(start), address_of(start + size));
    });
    if (!std::ranges::is_sorted(sorted)) std::ranges::sort(sorted);
    return sorted;
  }

  bool overlaps_itself() {
    const auto overlap = [](const auto& one, const auto& next) { return one.second > next.first; };
    if (buffer.type()->map.is_dense()) return false;
    const Stretches& all = stretches();
    return std::ranges::adjacent_find(all, overlap) != all.end();
  }

  Buffer buffer;
  Access access{};
  int site = no_site;
  bool is_kept = false;
  std::optional<ByAddress::iterator> place;
  std::optional<std::size_t> hash;
  Stretches sorted;
};

namespace {

Pool<BuffersInUse::Use> unlisted_uses;

}  // namespace

BuffersInUse::Use* BuffersInUse::first_overlap(Use& use, Access others) const {
  const auto [first, end] = use.buffer.hull();
  const auto overlaps = [&use, first = first, end = end](Use& other) {
    const auto [other_first, other_end] = other.buffer.hull();
    return other_first < end && other_end > first && intersect(use.stretches(), other.stretches());
  };
  for (Use* other : unlisted_)
    if (other->access == others && overlaps(*other)) return other;
  if (!index_) return nullptr;
  // Thousands of requests would otherwise take quadratic time.
  constexpr int most_comparisons = 64;
  const ByAddress& candidates = index_->uses[static_cast<int>(others)];
  auto next = candidates.lower_bound(end);
  for (int compared = 0; next != candidates.begin() && compared < most_comparisons; ++compared) {
    Use& other = *(--next)->second;
    if (next->first + index_->longest[static_cast<int>(others)] <= first) break;
    if (overlaps(other)) return &other;
  }
  return nullptr;
}

void BuffersInUse::claim(const Buffer& buffer, Access access) {
  if (!checks_buffers() || buffer.size() == 0 || buffer.is_dummy()) return;
  check_buffer(buffer, access);
  Use* const use = &(unlisted_uses.take() = {buffer, access, self().where.site});
  const bool writes = access == Access::write;
  Use* other = access == Access::expose ? nullptr : first_overlap(*use, Access::write);
  if (writes && !other) other = first_overlap(*use, Access::read);
  if (other && other->is_kept) {
    other->hash.reset();
    report(mistake::in_flight, here(),
           fmt::format("it {} {}, which {{other}} is still {}", writes ? "receives into" : "sends", name_of(buffer),
                       other->access == Access::write ? "receiving" : "sending"),
           other->site);
  } else if (other && other->access != access) {
    report(mistake::aliased, here(), fmt::format("it both sends and receives the same bytes of {}", name_of(buffer)));
  } else if (other || (writes && use->overlaps_itself())) {
    report(mistake::self_overlap, here(), fmt::format("the parts that it receives overlap in {}", name_of(buffer)));
  }
  if (unlisted_.size() == unlisted_.capacity()) list();
  unlisted_.push_back(use);
}

void BuffersInUse::list() {
  if (!index_) index_ = std::make_unique<Index>();
  for (Use* unlisted : unlisted_) {
    const auto use = index_->of_call.emplace_back(std::make_shared<Use>(std::move(*unlisted)));
    unlisted_uses.give_back(*unlisted);
    const auto [first, end] = use->buffer.hull();
    const auto kind = static_cast<int>(use->access);
    index_->longest[kind] = std::max(index_->uses[kind].empty() ? 0 : index_->longest[kind], end - first);
    use->place = index_->uses[kind].emplace(first, use);
  }
  unlisted_.clear();
}

BuffersInUse::Claims BuffersInUse::keep(bool has_arrived) {
  if (unlisted_.empty()) return {};
  list();
  for (const auto& use : index_->of_call) {
    use->is_kept = true;
    if (use->access == Access::read || (use->access == Access::write && has_arrived)) use->hash = hash_of(use->buffer);
  }
  return std::exchange(index_->of_call, {});
}

void BuffersInUse::remove(Use& use) {
  if (const auto place = std::exchange(use.place, std::nullopt))
    index_->uses[static_cast<int>(use.access)].erase(*place);
}

void BuffersInUse::check_at_release(const Use& use) {
  if (use.hash && *use.hash != hash_of(use.buffer))
    report(mistake::changed, {self().rank, use.site, world().run.now()},
           fmt::format("the program changes {} before {{other}} has ended the transfer", name_of(use.buffer)),
           self().where.site);
  if (use.access == Access::write) disable_foreign_pointers(use.buffer, use.site);
}

void BuffersInUse::release(const Claims& claims) {
  for (const auto& use : claims) {
    if (use->place) check_at_release(*use);
    remove(*use);
  }
}

void BuffersInUse::abandon(const Claims& claims) {
  for (const auto& use : claims) remove(*use);
}

BuffersInUse::Use* BuffersInUse::first_within(MPI_Aint begin, MPI_Aint end) const {
  if (!index_) return nullptr;
  for (const ByAddress& uses : index_->uses)
    if (const auto first = uses.lower_bound(begin); first != uses.end() && first->first < end)
      return first->second.get();
  return nullptr;
}

std::optional<int> BuffersInUse::first_use_within(MPI_Aint begin, MPI_Aint end) const {
  const Use* use = first_within(begin, end);
  return use ? std::optional(use->site) : std::nullopt;
}

void BuffersInUse::begin_call(MPI_Aint stack_bottom, MPI_Aint stack_pointer) {
  while (Use* use = first_within(stack_bottom, stack_pointer)) {
    report(
        mistake::released, here(),
        fmt::format("{{other}} still uses {}, a local variable of a function that has returned", name_of(use->buffer)),
        use->site);
    remove(*use);
  }
}

void BuffersInUse::end_call() {
  if (unlisted_.empty()) return;
  if (index_) release(std::exchange(index_->of_call, {}));
  for (Use* use : unlisted_) {
    check_at_release(*use);
    unlisted_uses.give_back(*use);
  }
  unlisted_.clear();
}

Buffer claimed(Buffer buffer, Access access) {
  self().buffers.claim(buffer, access);
  return buffer;
}

}  // namespace simulator::mpi
