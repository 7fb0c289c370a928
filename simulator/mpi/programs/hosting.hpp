#pragma once

#include <string_view>

#include "simulator/mpi/programs/board.hpp"

namespace simulator {

/// A program is loaded with this library in place of SimGrid's, so that its calls come to us first.
constexpr std::string_view calls_library = "libmeshmul.so";

/// What that library asks of the process that runs the ranks. All but `board` are for the running rank.
class Hosting {
 public:
  virtual ~Hosting() = default;

  virtual Board& board() = 0;
  /// Negative outside any rank.
  virtual int rank() const = 0;
  virtual void declare_flops(double flops) = 0;
  virtual void make_messages_free(bool are_free) = 0;
  /// These do not return.
  virtual void exit_rank(int status) = 0;
  virtual void abort_run(int code) = 0;
};

extern Hosting* hosting;

}  // namespace simulator
