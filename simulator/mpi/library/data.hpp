#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>

namespace simulator::mpi {

/// Bytes packed end to end, as they travel. Copies and slices share them, so only their maker may write to them.
class Data {
 public:
  Data() = default;
  explicit Data(std::size_t size)
      : owner_(static_cast<std::byte*>(::operator new(size)), [](std::byte* bytes) { ::operator delete(bytes); }),
        start_(owner_.get()),
        size_(size) {}

  /// It has a size, and no bytes.
  static Data dummy(std::size_t size) { return borrowed(nullptr, size); }
  /// The program's own memory. Whoever needs it after the present call must make it `lasting`.
  static Data borrowed(std::byte* start, std::size_t size) {
    Data data;
    data.start_ = start;
    data.size_ = size;
    return data;
  }

  /// It is a dummy if all the parts are. Otherwise those that are become zeros.
  static Data joined(std::span<const Data> parts) {
    std::size_t size = 0;
    for (const Data& part : parts) size += part.size();
    if (std::ranges::all_of(parts, [](const Data& part) { return part.is_dummy() || part.size() == 0; }))
      return dummy(size);
    Data whole(size);
    std::byte* next = whole.start();
    for (const Data& part : parts) next = part.copy_to(next);
    return whole;
  }

  std::byte* start() const { return start_; }
  std::size_t size() const { return size_; }
  bool is_dummy() const { return !start_; }
  Data copy() const { return joined({this, 1}); }
  Data lasting() && { return owner_ || is_dummy() ? std::move(*this) : copy(); }
  /// For those who must have bytes.
  Data or_zeros() const {
    if (!is_dummy()) return *this;
    Data zeros(size_);
    copy_to(zeros.start());
    return zeros;
  }

  Data slice(std::size_t offset, std::size_t size) const {
    Data part = *this;
    if (start_) part.start_ += offset;
    part.size_ = size;
    return part;
  }

 private:
  std::byte* copy_to(std::byte* out) const {
    return is_dummy() ? std::fill_n(out, size_, std::byte{}) : std::copy_n(start_, size_, out);
  }

  std::shared_ptr<std::byte> owner_;
  std::byte* start_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace simulator::mpi
