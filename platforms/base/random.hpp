#pragma once

#include <cstdint>

namespace platforms {

/// Random numbers addressed by position (SplitMix64), so that they do not depend on who draws them or in what order.
class RandomStream {
 public:
  RandomStream(std::uint64_t seed, std::uint64_t stream) : origin_(mix(mix(seed) + stream)) {}

  std::uint64_t bits(std::uint64_t position) const { return mix(origin_ + position * 0x9e3779b97f4a7c15U); }
  /// In [0, 1).
  double uniform(std::uint64_t position) const {
    return static_cast<double>(static_cast<std::int64_t>(bits(position) >> 11)) * 0x1p-53;
  }

 private:
  static std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
  }

  std::uint64_t origin_;
};

/// The independent streams of one seed. Noise takes one for each rank, from `noise_stream` up.
enum Stream : std::uint64_t { matrix_a_stream = 1, matrix_b_stream, check_stream, mapping_stream, noise_stream };

}  // namespace platforms
