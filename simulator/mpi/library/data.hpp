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
        bytes_(owner_.get(), size) {}

  static Data joined(std::span<const Data> parts) {
    std::size_t size = 0;
    for (const Data& part : parts) size += part.size();
    Data whole(size);
    std::byte* next = whole.start();
    for (const Data& part : parts) next = std::copy_n(part.start(), part.size(), next);
    return whole;
  }

  std::byte* start() const { return bytes_.data(); }
  std::size_t size() const { return bytes_.size(); }
  Data copy() const { return joined({this, 1}); }

  Data slice(std::size_t offset, std::size_t size) const {
    Data part = *this;
    part.bytes_ = bytes_.subspan(offset, size);
    return part;
  }

 private:
  std::shared_ptr<std::byte> owner_;
  std::span<std::byte> bytes_;
};

}  // namespace simulator::mpi
