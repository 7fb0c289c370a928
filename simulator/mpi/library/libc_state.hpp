#pragma once

#include <getopt.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ext/stdio_sync_filebuf.h>
#include <ios>
#include <memory>
#include <vector>

namespace simulator::mpi {

/// What the C and C++ libraries keep for a process, as a new one has it. The ranks share a process, so each has its
/// own.
class LibcState {
 public:
  /// Without `has_streams`, it leaves the C++ library's alone.
  explicit LibcState(bool has_streams);
  LibcState(const LibcState&) = delete;
  LibcState& operator=(const LibcState&) = delete;

  /// These save and restore the libraries' own variables, when the rank stops running and when it goes on.
  void save();
  void restore() const;

  void prefetch() const {
    __builtin_prefetch(&files_[1]->_IO_write_ptr), __builtin_prefetch(&files_[2]->_IO_write_ptr);
  }
  bool is_standard(const std::FILE* stream) const { return std::ranges::count(files_, stream) > 0; }
  /// Gives the running rank a list of environment variables that nobody else uses.
  void copy_environment();

  struct Generators {
    random_data additive{};
    drand48_data congruential{};
    alignas(std::int32_t) std::array<char, 128> table{};
  };
  /// They are made at first use.
  Generators& generators();
  char* rest_of_tokens = nullptr;

 private:
  using Filebuf = __gnu_cxx::stdio_sync_filebuf<char>;
  struct Stream {
    std::streambuf* buffer = nullptr;
    std::ios::fmtflags flags = std::ios::dec | std::ios::skipws;
    std::ios::iostate state = std::ios::goodbit, exceptions = std::ios::goodbit;
    char fill = ' ';
    std::streamsize precision = 6, width = 0;
  };

  struct Streams {
    std::array<Filebuf, 3> buffers;
    /// cin, cout, cerr and clog.
    std::array<Stream, 4> states{{{buffers.data()}, {&buffers[1]}, {&buffers[2]}, {&buffers[2]}}};
  };

  int optind_ = 1, opterr_ = 1, optopt_ = '?';
  char* optarg_ = nullptr;
  char** environ_ = environ;
  std::vector<char*> own_environment_;
  /// The standard streams that it began with, and what its stdin, stdout and stderr point to now.
  std::array<std::FILE*, 3> files_, variables_ = files_;
  std::unique_ptr<Streams> streams_;
  std::unique_ptr<Generators> generators_;
};

}  // namespace simulator::mpi
