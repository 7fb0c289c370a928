#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace simulator::recording {

using Numbers = std::vector<double>;

struct Entry {
  /// Empty if the entry has been withdrawn.
  std::string_view name;
  std::size_t site = 0;
  std::uint64_t counted_flops = 0, host_nanoseconds = 0;
  Numbers numbers;
};

/// A handle that was made by a call which is not recorded. The call that is given one cannot be timed.
struct UnknownHandle {};

/// Numbers handles in the order in which they are made.
template <class Handle>
class Numbering {
 public:
  double add(Handle handle) { return numbers_[handle] = next_++; }
  void remove(Handle handle) { numbers_.erase(handle); }
  double operator()(Handle handle) const {
    if (!numbers_.contains(handle)) throw UnknownHandle();
    return numbers_.at(handle);
  }

 private:
  std::map<Handle, double> numbers_;
  double next_ = 0;
};

/// What this process has done. It is written out when the process ends.
class Journal {
 public:
  struct Started {
    double number;
    Entry* entry;
    /// Where the program was given the handle.
    const MPI_Request* place;
  };

  Journal();

  /// The time between `leave` and `enter` is the program's own.
  void enter();
  void leave();

  /// Adds an entry, with the work since the previous one and the line of the program that made the call.
  Entry& add(std::string_view name, Numbers numbers);
  /// Numbers the request that the entry's call has started.
  void start(Entry& entry, const MPI_Request* request);
  /// Forgets a request that has ended. `place` is where the program kept it.
  std::optional<Started> take(MPI_Request request, const MPI_Request* place);
  /// The number for the name of a phase, or of a place with uncounted work.
  double number_of_name(const char* name);
  void write();

  std::recursive_mutex mutex;
  /// Negative before MPI_Init.
  int rank = -1;
  bool is_finalized = false, is_nondeterministic = false;
  std::set<std::string> untimed;
  Numbering<MPI_Comm> communicators;
  Numbering<MPI_Win> windows;
  /// Open MPI gives one handle to all sends that end at once, so a handle may stand for several.
  std::multimap<MPI_Request, Started> requests;
  std::map<MPI_Request, Entry> persistent;
  /// The number of each message that a probe has taken.
  std::map<MPI_Message, double> messages;
  double next_number = 0;

 private:
  std::deque<Entry> entries_;
  std::map<std::string, std::size_t> site_numbers_, name_numbers_;
  std::string declarations_;
  std::uint64_t left_at_ = 0, counted_flops_ = 0, host_nanoseconds_ = 0;
  int process_;
};

Journal& journal();

/// A line that declares where the program is: `site LINE FILE` in Python, or else `address OFFSET EXECUTABLE`.
/// Empty if that is not known.
std::string current_site();

bool is_python();

/// `site LINE FILE`, or nothing if no Python code is running.
std::string site_in_python();

/// Whether numpy's arithmetic is counted in this process, and Python's own work noted.
bool counts_python();

}  // namespace simulator::recording
