#include "simulator/mpi/library/pieces.hpp"

#include <vector>

namespace simulator::mpi {

Pieces::Layout Pieces::even_layout(std::size_t bytes, int count, std::size_t unit) {
  return [units = bytes / unit, count, unit](std::size_t piece) {
    return (units / count * piece + std::min(piece, units % count)) * unit;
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

void Pieces::put(int first, int count, const Data& data) {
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

}  // namespace simulator::mpi
