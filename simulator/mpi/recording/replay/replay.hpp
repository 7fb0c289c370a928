#pragma once

#include <mpi.h>

#include <functional>
#include <map>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "simulator/mpi/recording/format.hpp"

namespace simulator::recording {

/// One rank's handles, and the numbers of the call that it is making again. A wrong number is a std::out_of_range.
class Replay {
 public:
  void begin(const RecordedCall& call, const RankLines& lines) {
    numbers_ = call.numbers;
    lines_ = &lines;
  }

  double real(std::size_t at) const;
  /// A size, a count or a root.
  int whole(std::size_t at) const;
  int peer(std::size_t at) const;
  int tag(std::size_t at) const;
  std::vector<int> list(std::size_t first, std::size_t count) const;
  std::vector<int> rest(std::size_t first) const { return list(first, numbers_.size() - first); }
  const char* name(std::size_t at) const { return lines_->names.at(whole(at)).c_str(); }

  /// The communicator or window that the call's first number names.
  MPI_Comm& comm() { return communicators.at(whole(0)); }
  MPI_Win& window() { return windows.at(whole(0)); }
  int members();

  /// Takes the last number off the call, and gives the place for the request of that number.
  MPI_Request* new_request();

  /// A datatype with this size and this number of elements.
  MPI_Datatype item(int bytes, int elements);
  /// An operation that leaves its operands alone.
  MPI_Op operation(bool commutes);

  /// Nobody reads a replay's messages, so all calls share these buffers.
  void* send_buffer(double bytes) { return send_buffer_.of_size(bytes); }
  void* receive_buffer(double bytes) { return receive_buffer_.of_size(bytes); }

  std::vector<MPI_Comm> communicators{MPI_COMM_WORLD, MPI_COMM_SELF};
  std::vector<MPI_Win> windows;
  std::map<int, MPI_Request> requests;
  std::map<int, MPI_Message> messages;

 private:
  struct Scratch {
    void* of_size(double bytes);
    void* memory = nullptr;
    double size = -1;
  };

  Scratch send_buffer_, receive_buffer_;
  std::vector<double> numbers_;
  const RankLines* lines_ = nullptr;
  std::map<std::pair<int, int>, MPI_Datatype> items_;
  std::map<bool, MPI_Op> operations_;
};

using Replayer = std::function<void(Replay&)>;

/// The function that replays each call, by its name in a recording.
const std::map<std::string_view, Replayer>& replayers();

}  // namespace simulator::recording
