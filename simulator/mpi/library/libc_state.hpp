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
#include <vector>

namespace simulator::mpi {

/// What the C and C++ libraries keep for a process, as a new one has it. The ranks share a process, so each has its
/// own.
class LibcState {
 public:
  LibcState();
  LibcState(const LibcState&) = delete;
  LibcState& operator=(const LibcState&) = delete;

  /// These save and restore the libraries' own variables, when the rank stops running and when it goes on.
  void save();
  void restore() const;

  bool is_standard(const std::FILE* stream) const { return std::ranges::count(files_, stream) > 0; }
  /// Gives the running rank a list of environment variables that nobody else uses.
  void copy_environment();

  random_data additive{};
  drand48_data congruential{};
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

  alignas(std::int32_t) std::array<char, 128> table_{};
  int optind_ = 1, opterr_ = 1, optopt_ = '?';
  char* optarg_ = nullptr;
  char** environ_ = environ;
  std::vector<char*> own_environment_;
  /// The standard streams that it began with, and what its stdin, stdout and stderr point to now.
  std::array<std::FILE*, 3> files_, variables_ = files_;
  std::array<Filebuf, 3> buffers_;
  /// cin, cout, cerr and clog.
  std::array<Stream, 4> streams_;
};

}  // namespace simulator::mpi
