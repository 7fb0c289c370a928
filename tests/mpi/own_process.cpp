// What a rank has to itself under any MPI. `own_process SCENE` prints the same here and under Open MPI, in some order.
#include <err.h>
#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <string>

namespace {

int rank;

void barrier() { MPI_Barrier(MPI_COMM_WORLD); }
std::string own(const std::string& name) { return name + std::to_string(rank); }

// Each of the ranks 1 to 5 redirects its output in another way, and 6 restores it.
void output() {
  static std::filebuf buffer;
  std::ios::sync_with_stdio(false);
  const int saved = dup(STDOUT_FILENO);
  if (rank == 1 && !std::freopen(own("out").c_str(), "w", stdout)) std::abort();
  if (rank == 2 || rank == 6) dup2(creat(own("out").c_str(), 0600), STDOUT_FILENO);
  std::streambuf* const usual = std::cout.rdbuf();
  if (rank == 3) std::cout.rdbuf(buffer.open(own("out"), std::ios::out));
  if (rank == 4) close(STDOUT_FILENO), creat(own("out").c_str(), 0600);
  if (rank == 5) std::fclose(stdout);
  for (int turn = 0; turn < 2; ++turn) {
    barrier();
    std::printf("printf %d of rank %d\n", turn, rank);
    std::fflush(stdout);
    std::cout << "cout " << turn << " of rank " << rank << '\n' << std::flush;
    if (rank == 6) dup2(saved, STDOUT_FILENO);
  }
  std::cout.rdbuf(usual);
}

// The others try before rank 0 does, and between its readings. Rank 3 reads a file.
void input() {
  std::ofstream(own("in")) << "7 8 9\n";
  if (rank == 3 && !std::freopen(own("in").c_str(), "r", stdin)) std::abort();
  for (int turn = 0; turn < 2; ++turn) {
    int number = -1;
    char letter = '-';
    if (rank == 0) barrier();
    if (rank == 2 && read(STDIN_FILENO, &letter, 1) < 0) std::abort();
    if (rank != 2 && turn == 0 && std::scanf("%d", &number) == 0) std::abort();
    if (rank != 2 && turn == 1) std::cin >> number;
    if (rank != 0) barrier();
    std::printf("rank %d reads %d %c\n", rank, number, letter);
  }
}

void surroundings() {
  std::filesystem::create_directory(own("folder"));
  if (rank == 1 && chdir(own("folder").c_str()) != 0) std::abort();
  if (rank == 2) std::filesystem::current_path(own("folder"));
  if (rank > 0) setenv("OWN_PROCESS", own("set by ").c_str(), 1);
  if (rank == 2) unsetenv("PATH");
  barrier();
  std::ofstream(own("file")) << "here\n";
  const char* const value = std::getenv("OWN_PROCESS");
  std::printf("rank %d: %s, %s\n", rank, value ? value : "not set", std::getenv("PATH") ? "a path" : "no path");
}

void generators() {
  alignas(int) static std::array<char, 64> table;
  const auto number = static_cast<unsigned short>(rank);
  std::array<unsigned short, 7> parameters{4, number, 6, 77, 88, number, 11};
  srand48(rank);
  const unsigned short* const before = seed48(parameters.data());
  char* const first = initstate(40 + rank, table.data(), table.size());
  barrier();
  std::printf("%d %d %.17g %ld\n", rank, before[1], drand48(), random());
  lcong48(parameters.data());
  setstate(first);
  barrier();
  const long next = nrand48(parameters.data());
  std::printf("%d %ld %ld %ld\n", rank, next, lrand48(), random());
}

struct Farewell {
  const char* name;
  ~Farewell() { std::printf("rank %d destroys its %s\n", rank, name); }
};

std::ofstream unflushed;

void destructors() {
  static const Farewell kept{"static"};
  thread_local const Farewell local{"thread_local"};
  unflushed.open(own("log"));
  unflushed << rank << '\n';
}

// The odd ranks end inside the C library.
void library_exit() {
  destructors();
  MPI_Finalize();
  if (rank % 2 == 1) errx(0, "done");
  std::exit(0);
}

}  // namespace

int main(int count, char** words) {
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const std::map<std::string, std::function<void()>> scenes{{"output", output},
                                                            {"input", input},
                                                            {"surroundings", surroundings},
                                                            {"generators", generators},
                                                            {"destructors", destructors},
                                                            {"library-exit", library_exit}};
  scenes.at(words[1])();
  return MPI_Finalize();
}
