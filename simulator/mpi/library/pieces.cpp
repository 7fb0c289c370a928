#include "simulator/mpi/library/pieces.hpp"

#include <vector>

namespace simulator::mpi {
namespace {

std::size_t start_of_even_piece(std::size_t piece, std::size_t units, int count) {
  return units / count * piece + std::min(piece, units % count);
}

}  // namespace

Pieces::Layout Pieces::even_layout(std::size_t bytes, int count, std::size_t unit) {
  return [=](int piece) { return start_of_even_piece(piece, bytes / unit, count) * unit; };
}

Pieces::Layout Pieces::sliced(Layout whole, int slices, std::size_t unit) {
  if (slices == 1) return whole;
  return [whole = std::move(whole), slices, unit](int slice) {
    const std::size_t start = whole(slice / slices);
    if (slice % slices == 0) return start;
    return start + start_of_even_piece(slice % slices, (whole(slice / slices + 1) - start) / unit, slices) * unit;
  };
}

std::optional<std::size_t> Pieces::expected_bytes(int first, int count) const {
  if (!layout_) return std::nullopt;
  first %= count_;
  const int wrapped = std::max(0, first + count - count_);
  return layout_(first + count - wrapped) - layout_(first) + layout_(wrapped);
}

std::size_t Pieces::bytes_of_front(int first, int front, const Run& run) const {
  return expected_bytes(first, front).value_or(run.data.size() / run.count * front);
}

std::map<int, Pieces::Run>::iterator Pieces::cut_at(int piece) {
  const auto next = runs_.lower_bound(piece);
  if (next == runs_.begin()) return next;
  auto& [first, run] = *std::prev(next);
  if (first + run.count <= piece) return next;
  const std::size_t bytes = bytes_of_front(first, piece - first, run);
  const Run back{first + run.count - piece, run.data.slice(bytes, run.data.size() - bytes)};
  run = {piece - first, run.data.slice(0, bytes)};
  return runs_.emplace_hint(next, piece, back);
}

Pieces::Run* Pieces::run_of(int first, int count) {
  const auto found = runs_.find(first % count_);
  return found != runs_.end() && found->second.count == count ? &found->second : nullptr;
}

void Pieces::put(int first, int count, const Data& data) {
  if (is_dummy_) {
    if (data.is_dummy()) return;
    // Other members may wait for this real data, so the pieces are kept from now on.
    is_dummy_ = false;
    runs_.emplace(0, Run{count_, Data::dummy(*expected_bytes(0, count_))});
  }
  if (Run* run = run_of(first, count)) {
    run->data = data;
    return;
  }
  first %= count_;
  if (const int front = count_ - first; count > front) {
    const std::size_t bytes = bytes_of_front(first, front, {count, data});
    put(first, front, data.slice(0, bytes));
    return put(0, count - front, data.slice(bytes, data.size() - bytes));
  }
  const auto begin = cut_at(first);
  runs_.emplace_hint(runs_.erase(begin, cut_at(first + count)), first, Run{count, data});
}

Data Pieces::get(int first, int count) {
  if (is_dummy_) return Data::dummy(*expected_bytes(first, count));
  if (const Run* run = run_of(first, count)) return run->data;
  std::vector<Data> parts;
  for (int piece = first; piece < first + count;) {
    const int start = piece % count_;
    cut_at(start + first + count - piece);
    const Run& run = cut_at(start)->second;
    if (run.count == count) return run.data;
    parts.push_back(run.data);
    piece += run.count;
  }
  return Data::joined(parts);
}

std::optional<std::size_t> Pieces::expected_bytes(Message parts) const {
  if (!layout_) return std::nullopt;
  std::size_t bytes = 0;
  for (const collectives::Part& part : parts) bytes += *expected_bytes(part.first, part.count);
  return bytes;
}

void Pieces::put(Message parts, const Data& data) {
  if (parts.size() == 1) return put(parts[0].first, parts[0].count, data);
  std::size_t offset = 0;
  for (const collectives::Part& part : parts) {
    const std::size_t bytes = *expected_bytes(part.first, part.count);
    put(part.first, part.count, data.slice(offset, bytes));
    offset += bytes;
  }
}

Data Pieces::get(Message parts) {
  if (parts.size() == 1) return get(parts[0].first, parts[0].count);
  std::vector<Data> each;
  for (const collectives::Part& part : parts) each.push_back(get(part.first, part.count));
  return Data::joined(each);
}

}  // namespace simulator::mpi
