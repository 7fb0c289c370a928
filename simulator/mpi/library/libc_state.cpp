#include "simulator/mpi/library/libc_state.hpp"

#include <stdio_ext.h>

#include <iostream>
#include <tuple>

namespace simulator::mpi {
namespace {

const std::array<std::ios*, 4> standard_streams{&std::cin, &std::cout, &std::cerr, &std::clog};

std::FILE* another(std::FILE* stream, const char* mode, int buffering) {
  std::FILE* made = fdopen(fileno(stream), mode);
  if (!made) return stream;
  if (buffering != _IOFBF) std::setvbuf(made, nullptr, buffering, 0);
  return made;
}

}  // namespace

LibcState::LibcState()
    : files_{another(stdin, "r", _IOFBF), another(stdout, "w", _IOLBF), another(stderr, "w", _IONBF)},
      buffers_{{Filebuf(files_[0]), Filebuf(files_[1]), Filebuf(files_[2])}},
      streams_{{{buffers_.data()}, {&buffers_[1]}, {&buffers_[2]}, {&buffers_[2]}}} {
  streams_[2].flags |= std::ios::unitbuf;
  initstate_r(1, table_.data(), table_.size(), &additive);
}

void LibcState::save() {
  // The next rank's descriptors may lead elsewhere, and output keeps the order of time.
  for (std::FILE* output : {files_[1], files_[2]})
    if (__fpending(output) > 0) std::fflush(output);
  std::tie(optind_, opterr_, optopt_, optarg_, environ_) = std::tie(optind, opterr, optopt, optarg, environ);
  variables_ = {stdin, stdout, stderr};
  for (std::size_t at = 0; at < streams_.size(); ++at) {
    const std::ios& stream = *standard_streams[at];
    streams_[at] = {stream.rdbuf(), stream.flags(),     stream.rdstate(), stream.exceptions(),
                    stream.fill(),  stream.precision(), stream.width()};
  }
}

void LibcState::restore() const {
  std::tie(optind, opterr, optopt, optarg, environ) = std::tie(optind_, opterr_, optopt_, optarg_, environ_);
  std::tie(stdin, stdout, stderr) = std::tuple_cat(variables_);
  for (std::size_t at = 0; at < streams_.size(); ++at) {
    std::ios& stream = *standard_streams[at];
    const Stream& own = streams_[at];
    if (stream.exceptions()) stream.exceptions(std::ios::goodbit);
    stream.rdbuf(own.buffer);
    stream.flags(own.flags);
    stream.fill(own.fill);
    stream.precision(own.precision);
    stream.width(own.width);
    if (own.state) stream.clear(own.state);
    try {
      if (own.exceptions) stream.exceptions(own.exceptions);
    } catch (const std::ios::failure&) {  // NOLINT(bugprone-empty-catch): the rank has had this one already
    }
  }
}

void LibcState::copy_environment() {
  std::vector<char*> own;
  for (char** variable = environ; variable && *variable; ++variable) own.push_back(*variable);
  own.push_back(nullptr);
  own_environment_ = std::move(own);
  environ = own_environment_.data();
}

}  // namespace simulator::mpi
