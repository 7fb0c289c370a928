#include "simulator/mpi/library/libc_state.hpp"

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

LibcState::LibcState(bool has_streams)
    : files_{another(stdin, "r", _IOFBF), another(stdout, "w", _IOLBF), another(stderr, "w", _IONBF)} {
  if (!has_streams) return;
  streams_.reset(new Streams{{Filebuf(files_[0]), Filebuf(files_[1]), Filebuf(files_[2])}});  // NOLINT(*-make-unique)
  streams_->states[2].flags |= std::ios::unitbuf;
}

LibcState::Generators& LibcState::generators() {
  if (generators_) return *generators_;
  generators_ = std::make_unique<Generators>();
  initstate_r(1, generators_->table.data(), generators_->table.size(), &generators_->additive);
  return *generators_;
}

void LibcState::save() {
  // The next rank's descriptors may lead elsewhere, and output keeps the order of time.
  for (std::FILE* output : {files_[1], files_[2]})
    if (output->_IO_write_ptr > output->_IO_write_base) std::fflush(output);
  std::tie(optind_, opterr_, optopt_, optarg_, environ_) = std::tie(optind, opterr, optopt, optarg, environ);
  variables_ = {stdin, stdout, stderr};
  for (std::size_t at = 0; streams_ && at < standard_streams.size(); ++at) {
    const std::ios& stream = *standard_streams[at];
    streams_->states[at] = {stream.rdbuf(), stream.flags(),     stream.rdstate(), stream.exceptions(),
                            stream.fill(),  stream.precision(), stream.width()};
  }
}

void LibcState::restore() const {
  std::tie(optind, opterr, optopt, optarg, environ) = std::tie(optind_, opterr_, optopt_, optarg_, environ_);
  std::tie(stdin, stdout, stderr) = std::tuple_cat(variables_);
  for (std::size_t at = 0; streams_ && at < standard_streams.size(); ++at) {
    std::ios& stream = *standard_streams[at];
    const Stream& own = streams_->states[at];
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
