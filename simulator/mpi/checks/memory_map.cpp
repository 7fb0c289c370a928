#include "simulator/mpi/checks/memory_map.hpp"

#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {

namespace {

void forget(const Heap::Block& block) {
  if (block.owner < 0) return;
  for (Heap::Block& recent : world().process(block.owner).variables.recent_blocks)
    if (recent.begin == block.begin) recent = {};
}

std::optional<Heap::Block> block_for_running_rank(MPI_Aint address) {
  auto& recent = self().variables.recent_blocks;
  for (const Heap::Block& block : recent)
    if (block.begin <= address && address < block.end) return block;
  const auto block = world().heap.block_at(address);
  if (!block || block->owner != self().rank) return block;
  std::shift_right(recent.begin(), recent.end(), 1);
  return recent[0] = *block;
}

}  // namespace

void Heap::clear(MPI_Aint begin, MPI_Aint end) {
  const std::scoped_lock lock(mutex_);
  erase_overlapping(begin, end);
}

Heap::Blocks::iterator Heap::erase_overlapping(MPI_Aint begin, MPI_Aint end) {
  auto first = blocks_.lower_bound(begin);
  if (first != blocks_.begin() && std::prev(first)->second.end > begin) --first;
  for (; first != blocks_.end() && first->first < std::max(end, begin + 1); first = blocks_.erase(first))
    forget(first->second);
  return first;
}

void Heap::add(const Block& block, bool lists_small) {
  // A large list or tree would double its memory.
  constexpr std::size_t small_bytes = 1024, most_blocks = 100'000;
  const std::scoped_lock lock(mutex_);
  const auto next = erase_overlapping(block.begin, block.end);
  if (block.end - block.begin >= MPI_Aint{small_bytes} || (lists_small && blocks_.size() < most_blocks))
    blocks_.emplace_hint(next, block.begin, block);
}

std::optional<Heap::Block> Heap::take(MPI_Aint begin) {
  const std::scoped_lock lock(mutex_);
  const auto node = blocks_.extract(begin);
  if (!node) return std::nullopt;
  forget(node.mapped());
  return node.mapped();
}

std::optional<Heap::Block> Heap::block_at(MPI_Aint address) {
  const std::scoped_lock lock(mutex_);
  const auto after = blocks_.upper_bound(address);
  if (after == blocks_.begin()) return std::nullopt;
  const Block& block = std::prev(after)->second;
  return address < block.end || address == block.begin ? std::optional(block) : std::nullopt;
}

void* note_allocation(void* memory, std::size_t size, bool may_be_string) {
  if (!memory || !checks_buffers()) return memory;
  const MPI_Aint begin = address_of(memory);
  world().heap.add(
      {begin, begin + static_cast<MPI_Aint>(size), world().is_main_thread() ? self().rank : -1, may_be_string},
      world().program.compute != Compute::timed);
  return memory;
}

bool note_release(void* memory, std::string_view call, const void* return_address) {
  const auto block = memory && checks_buffers() ? world().heap.take(address_of(memory)) : std::nullopt;
  if (!block || !world().is_main_thread() || world().is_unloading) return true;
  Process& process = self();
  const auto user = process.buffers.first_use_within(block->begin, block->end);
  if (!user) return true;
  const int site = world().site_at_address(call, process.offset_of(return_address));
  report(mistake::released, {process.rank, site, world().run.now()}, "it frees memory that {other} still uses", *user);
  return false;
}

Allocation allocation_of(MPI_Aint start, MPI_Aint first, const TypeMap& map) {
  if (!checks_buffers()) return {};
  const VariableNotes& notes = self().variables;
  const auto note = std::ranges::find(notes.buffers.rbegin(), notes.buffers.rend(), start, &Allocation::pointer);
  Allocation found = note == notes.buffers.rend() ? Allocation{.pointer = start} : *note;
  if (found.is_known()) return found;
  for (const Allocation& variable : notes.passed)
    if (variable.begin <= first && first < variable.end)
      std::tie(found.begin, found.end) = std::tie(variable.begin, variable.end);
  const auto block = found.is_known() ? std::nullopt : block_for_running_rank(first);
  const MPI_Datatype element = map.runs()[0].element->handle;
  if (!block || (block->may_be_string && found.layout.empty() && (element == MPI_CHAR || element == MPI_BYTE)))
    return found;
  found.begin = block->begin;
  found.end = block->owner < 0 || block->owner == self().rank ? block->end : block->begin;
  found.is_foreign = found.end != block->end;
  return found;
}

std::optional<Rank> owner_of(MPI_Aint address) {
  if (const auto block = world().heap.block_at(address); block && block->owner >= 0) return block->owner;
  for (Rank rank = 0; address != 0 && rank < std::ssize(world().log.ranks); ++rank)
    if (world().process(rank).holds(address)) return rank;
  return std::nullopt;
}

}  // namespace simulator::mpi
