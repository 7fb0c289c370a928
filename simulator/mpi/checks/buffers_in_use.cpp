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
  Access access;
  int site;
  bool is_kept = false;
  std::optional<ByAddress::iterator> place;
  std::optional<std::size_t> hash;
  Stretches sorted;
};

BuffersInUse::Use* BuffersInUse::first_overlap(Use& use, Access others) const {
  // Thousands of requests would otherwise take quadratic time.
  constexpr int most_comparisons = 64;
  const ByAddress& candidates = uses_[static_cast<int>(others)];
  const auto [first, end] = use.buffer.hull();
  auto next = candidates.lower_bound(end);
  for (int compared = 0; next != candidates.begin() && compared < most_comparisons; ++compared) {
    Use& other = *(--next)->second;
    if (next->first + longest_[static_cast<int>(others)] <= first) break;
    if (other.buffer.hull().second > first && intersect(use.stretches(), other.stretches())) return &other;
  }
  return nullptr;
}

void BuffersInUse::claim(const Buffer& buffer, Access access) {
  if (!checks_buffers() || buffer.size() == 0) return;
  check_buffer(buffer, access);
  const auto use = std::make_shared<Use>(Use{buffer, access, self().where.site});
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
  const auto [first, end] = buffer.hull();
  const auto kind = static_cast<int>(access);
  longest_[kind] = std::max(uses_[kind].empty() ? 0 : longest_[kind], end - first);
  use->place = uses_[kind].emplace(first, use);
  of_call_.push_back(use);
}

BuffersInUse::Claims BuffersInUse::keep(bool has_arrived) {
  for (const auto& use : of_call_) {
    use->is_kept = true;
    if (use->access == Access::read || (use->access == Access::write && has_arrived)) use->hash = hash_of(use->buffer);
  }
  return std::exchange(of_call_, {});
}

void BuffersInUse::remove(Use& use) {
  if (const auto place = std::exchange(use.place, std::nullopt)) uses_[static_cast<int>(use.access)].erase(*place);
}

void BuffersInUse::release(const Claims& claims) {
  for (const auto& use : claims) {
    if (!use->place) continue;
    if (use->hash && *use->hash != hash_of(use->buffer))
      report(mistake::changed, {self().rank, use->site, world().run.now()},
             fmt::format("the program changes {} before {{other}} has ended the transfer", name_of(use->buffer)),
             self().where.site);
    if (use->access == Access::write) disable_foreign_pointers(use->buffer, use->site);
    remove(*use);
  }
}

void BuffersInUse::abandon(const Claims& claims) {
  for (const auto& use : claims) remove(*use);
}

BuffersInUse::Use* BuffersInUse::first_within(MPI_Aint begin, MPI_Aint end) const {
  for (const ByAddress& uses : uses_)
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
  release(of_call_);
  of_call_.clear();
}

Buffer claimed(Buffer buffer, Access access) {
  self().buffers.claim(buffer, access);
  return buffer;
}

}  // namespace simulator::mpi
