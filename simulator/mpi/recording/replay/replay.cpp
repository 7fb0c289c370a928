// An MPI program that makes the calls of a recording again. It runs on the simulator like any other, under its rules.
#include "simulator/mpi/recording/replay/replay.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <new>

#include "simulator/mpi/counting/counters.hpp"

extern "C" {
int meshmul_rank();
void meshmul_call_site(const char* file, int line);
void meshmul_host_seconds(double seconds);
}

namespace simulator::recording {

double Replay::real(std::size_t at) const {
  if (numbers_.at(at) < 0) throw std::out_of_range("negative");
  return numbers_[at];
}

int Replay::whole(std::size_t at) const {
  if (real(at) > INT_MAX) throw std::out_of_range("large");
  return static_cast<int>(numbers_[at]);
}

int Replay::peer(std::size_t at) const {
  return numbers_.at(at) == nobody ? MPI_PROC_NULL : numbers_[at] == any ? MPI_ANY_SOURCE : whole(at);
}

int Replay::tag(std::size_t at) const { return numbers_.at(at) < 0 ? MPI_ANY_TAG : whole(at); }

std::vector<int> Replay::list(std::size_t first, std::size_t count) const {
  std::vector<int> values;
  for (std::size_t at = 0; at < count; ++at) values.push_back(whole(first + at));
  values.reserve(1);  // MPI refuses a null array
  return values;
}

int Replay::members() {
  int size = 0;
  MPI_Comm_size(comm(), &size);
  return size;
}

MPI_Request* Replay::new_request() {
  MPI_Request* request = &requests[whole(numbers_.size() - 1)];
  numbers_.pop_back();
  return request;
}

MPI_Datatype Replay::item(int bytes, int elements) {
  // A single element of one of these sizes can only be one of MPI's pair types.
  if (elements == 1 && (bytes == 6 || bytes == 12 || bytes == 20))
    return bytes == 6 ? MPI_SHORT_INT : bytes == 12 ? MPI_DOUBLE_INT : MPI_LONG_DOUBLE_INT;
  const auto [known, is_new] = items_.try_emplace({bytes, elements});
  if (!is_new) return known->second;
  // Starts with the fewest elements that fill the bytes, and splits large ones until there are enough.
  const std::array<MPI_Datatype, 6> types{MPI_INT8_T,  MPI_INT16_T,          MPI_INT32_T,
                                          MPI_INT64_T, MPI_C_DOUBLE_COMPLEX, MPI_C_LONG_DOUBLE_COMPLEX};
  std::array<int, 6> counts{bytes & 1, bytes >> 1 & 1, bytes >> 2 & 1, bytes >> 3 & 1, bytes >> 4 & 1, bytes >> 5};
  int missing = elements - counts[5] - std::popcount(bytes & 31U);
  for (int at = 5; at > 0; --at) {
    const int halved = std::clamp(missing, 0, counts[at]);
    counts[at] -= halved;
    counts[at - 1] += 2 * halved;
    missing -= halved;
  }
  std::array<MPI_Aint, 6> starts{};
  for (int at = 4; at >= 0; --at) starts[at] = starts[at + 1] + (MPI_Aint{counts[at + 1]} << (at + 1));
  MPI_Datatype padded = MPI_DATATYPE_NULL;
  MPI_Type_create_struct(types.size(), counts.data(), starts.data(), types.data(), &padded);
  MPI_Type_create_resized(padded, 0, bytes, &known->second);
  MPI_Type_commit(&known->second);
  return known->second;
}

MPI_Op Replay::operation(bool commutes) {
  const auto [known, is_new] = operations_.try_emplace(commutes);
  if (is_new) MPI_Op_create([](void*, void*, int*, MPI_Datatype*) {}, commutes, &known->second);
  return known->second;
}

// The old memory stays, since a request may be using it. A page costs something only once it is written.
void* Replay::Scratch::of_size(double bytes) {
  if (bytes <= size) return memory;
  size = std::clamp(2 * bytes, 65536., 1e15);
  memory = mmap(nullptr, static_cast<std::size_t>(size), PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return memory;
}

namespace {

std::string_view mapped(const char* path) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  const void* text = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (text == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<const char*>(text), size};
}

void make_again(Replay& replay, const RecordedCall& call, const RankLines& lines) {
  const Site site = call.site == 0 ? Site() : lines.sites[call.site - 1];
  meshmul_call_site(site.file.c_str(), site.line);
  meshmul_host_seconds(call.host_nanoseconds / 1e9);
  meshmul_counted_flops += static_cast<std::uint64_t>(call.counted_flops);
  replay.begin(call, lines);
  try {
    replayers().at(call.name)(replay);
  } catch (const std::out_of_range&) {
    throw std::invalid_argument("has a call of " + std::string(call.name.substr(0, 40)) +
                                " that is damaged, or that moves 2 GiB or more");
  }
}

}  // namespace
}  // namespace simulator::recording

/// Its one argument is the recording.
int main(int /*count*/, char** words) {
  using namespace simulator::recording;
  try {
    Replay replay;
    read_rank(split_recording(mapped(words[1])).ranks.at(meshmul_rank()),
              [&](const RecordedCall& call, const RankLines& lines) { make_again(replay, call, lines); });
    return 0;
  } catch (const std::bad_alloc&) {
    std::fputs("meshmul: there is not enough memory for the recording's messages\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "meshmul: the recording %s\n", error.what());
  }
  return MPI_Abort(MPI_COMM_WORLD, 2);
}
