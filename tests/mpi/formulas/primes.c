/* Tests the numbers below n² for primes. No short formula counts the divisions. */
#include <meshmul.h>
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  int p, rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int n = atoi(argv[1]), share = n * n / p;
  long divisions = 0;
  for (int number = rank * share + 2; number < (rank + 1) * share; ++number)
    for (int divisor = 2; divisor * divisor <= number && number % divisor != 0; ++divisor) ++divisions;
  meshmul_flops((double)divisions);
  return MPI_Finalize();
}
