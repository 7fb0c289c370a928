// Work for which no flops are counted. The first argument chooses a kind, and each does about n operations.
#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <vector>

extern "C" void dgetrf_(const int* rows, const int* columns, double* a, const int* stride, int* pivots, int* failure);

namespace {

bool is_prime(int number) {
  for (int divisor = 2; divisor < number; ++divisor)
    if (number % divisor == 0) return false;  // primes
  return true;
}

long paths(int depth) { return depth < 2 ? 1 : paths(depth - 1) + paths(depth - 2); }  // recursion

long work(const std::string& kind, int n) {
  long result = 0;
  std::vector<int> numbers(n, 1);
  const std::string text(n, 'a');
  if (kind == "primes")
    for (int number = 2; number * number < 10 * n; ++number) result += is_prime(number);
  if (kind == "collatz")
    for (long start = 1; start < n / 50; ++start)
      for (long x = start; x != 1; x = x % 2 ? 3 * x + 1 : x / 2) ++result;  // collatz
  if (kind == "sum")
    for (int i = 0; i < n; ++i) result += i;  // sum
  if (kind == "letters")
    for (int i = 0; i < n; ++i)
      if (text[i] == 'b') numbers[0] = i;  // letters
  if (kind == "sparse")
    for (int i = 0; i < n; ++i)
      if (numbers[i] == i) numbers[0] += numbers[i];  // sparse
  if (kind == "strings")
    for (int i = 0; i < n; ++i) numbers[i] = std::strncmp(&text[i], "b", n);  // strings
  if (kind == "map") {
    std::map<int, int> seen;
    for (int i = 0; i < n; ++i) seen[i] = i;  // map
  }
  if (kind == "delay")
    for (volatile int i = 0; i < 100 * n;) i = i + 1;  // delay
  if (kind == "recursion") result = paths(32);
  if (kind == "lapack") {
    double matrix = 1;
    int one = 1, pivot = 0, failure = 0;
    dgetrf_(&one, &one, &matrix, &one, &pivot, &failure);  // lapack
  }
  // These are not much: they make up the input, or go with flops that are counted.
  if (kind == "fill")
    for (int i = 0; i < n; ++i) numbers[i] = (i * 7 + std::rand()) % 10;
  if (kind == "sort") {
    std::ranges::generate(numbers, std::rand);
    std::ranges::sort(numbers);
  }
  if (kind == "guarded")
    for (int i = 1; i < n; ++i)
      if (numbers[i] != 0) numbers[i - 1] += numbers[i];
  if (kind == "edges")
    for (int i = 0; i < n; ++i)
      for (int step = -1; step <= 1; ++step)
        if (i + step >= 0 && i + step < n && i - step >= 0 && i - step < n) numbers[i] += numbers[i + step];
  return result + numbers[0];
}

}  // namespace

int main(int count, char** words) {
  MPI_Init(&count, &words);
  long result = work(words[1], std::atoi(words[2]));
  MPI_Wtime();
  MPI_Allreduce(MPI_IN_PLACE, &result, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  MPI_Wtime();
  return MPI_Finalize();
}
