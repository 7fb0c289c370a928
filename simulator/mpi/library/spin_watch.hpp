#pragma once

#include <ucontext.h>

#include <array>
#include <cstdint>

namespace simulator::mpi {

/// Tells a loop that waits for memory to change from one that computes, by samples of its registers. Whenever a
/// waiting loop is at the same instruction they are as they were, except that some may have counted up.
class SpinWatch {
 public:
  /// Takes a sample, and says whether so many in a row have looked like waiting that it must be.
  bool is_spinning(const ucontext_t& context);
  /// The rank has made a call.
  void reset() { alike_ = 0; }

 private:
  struct Sample {
    std::uintptr_t instruction = 0;
    std::array<std::uint32_t, 16> integers{};
    std::array<std::uint32_t, 96> floats{};
    /// A loop that fills fresh memory also does nothing but count up.
    long page_faults = 0;

    bool only_counts_on_from(const Sample& earlier) const;
  };

  static Sample sample_of(const ucontext_t& context);

  Sample last_;
  int alike_ = 0, elsewhere_ = 0;
};

}  // namespace simulator::mpi
