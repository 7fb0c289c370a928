// Each rank must have a whole program to itself, however it was loaded. Each prints one line as it ends.
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace {

struct Fault {
  int number;
};

}  // namespace

struct Tally {
  virtual ~Tally() { std::printf("%s\n", text.c_str()); }
  virtual void add(int number) { text += " " + std::to_string(number); }
  std::string text = "rank";
} tally;

#ifdef THREAD_LOCAL
thread_local
#endif
    int received = 0;

struct [[gnu::packed]] Unaligned {
  char odd;
  Tally* tally;
} unaligned{0, &tally};

[[gnu::noinline]] void fail_with(int number) { throw Fault{number}; }

int main(int argc, char** argv) {
  int rank = 0, p = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  std::atexit([] { tally.add(received); });
  try {
    fail_with(rank);
  } catch (const Fault& fault) {
    unaligned.tally->add(fault.number);
  }
  try {
    tally.add(std::stoi(argv[0]));
  } catch (const std::invalid_argument&) {
    MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % p, 0, &received, 1, MPI_INT, (rank + p - 1) % p, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  }
  return MPI_Finalize();
}
