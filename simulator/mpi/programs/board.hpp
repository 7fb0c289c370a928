#pragma once

#include <array>
#include <string_view>

#include "simulator/mpi/collectives.hpp"

namespace simulator {

/// Each rank loads a copy of the program, and a process can map only so many.
constexpr int most_program_ranks = 4096;

/// Text that needs no heap, cut to fit.
template <std::size_t Size>
struct FixedText {
  std::array<char, Size> letters{};

  FixedText() = default;
  FixedText(std::string_view text) { text.copy(letters.data(), Size - 1); }
  std::string_view view() const { return letters.data(); }
};

/// What a rank is doing. Partners are ranks of MPI_COMM_WORLD.
struct Whereabouts {
  static constexpr int nobody = -1, anybody = -2;

  /// The call that it is in, or else the last that it made.
  FixedText<24> call;
  bool is_inside = false;
  int to = nobody, from = nobody, tag = anybody;
};

/// The state of a user's program. It lies in shared memory, so that it outlasts any crash.
struct Board {
  enum class Ending { unknown, finished, deadlock, aborted, crashed, error, cannot_load };

  struct Rank {
    Whereabouts where;
    bool has_ended = false;
    int exit_status = 0;
  };

  Ending ending = Ending::unknown;
  /// The rank that aborted, crashed or met the error, if any did.
  int culprit = -1;
  /// Of MPI_Abort.
  int abort_code = 0;
  FixedText<400> error;

  double time = 0, compute_time = 0, messages = 0, words = 0;
  bool uniform = true, declared_flops = false, polled = false;
  std::array<bool, collectives.size()> used_collectives{};
  std::array<Rank, most_program_ranks> ranks;
};

}  // namespace simulator
