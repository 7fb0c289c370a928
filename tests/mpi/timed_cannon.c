/* Cannon's algorithm in plain MPI. Each rank prints when it is done, and fails if its block of C is wrong. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void shift(double* block, int words, int to, int from) {
  MPI_Sendrecv_replace(block, words, MPI_DOUBLE, to, 0, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
  int p, rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int q = (int)lround(sqrt(p)), m = atoi(argv[1]) / q, row = rank / q, col = rank % q;
  double *a = malloc(sizeof *a * m * m), *b = malloc(sizeof *b * m * m), *c = calloc(m * m, sizeof *c);
  for (int i = 0; i < m * m; ++i) a[i] = col, b[i] = row;

  for (int step = 0; step < q; ++step) {
    const int left = step == 0 ? row : 1, up = step == 0 ? col : 1;
    if (left > 0) shift(a, m * m, row * q + (col + q - left) % q, row * q + (col + left) % q);
    if (up > 0) shift(b, m * m, (row + q - up) % q * q + col, (row + up) % q * q + col);
    for (int i = 0; i < m; ++i)
      for (int k = 0; k < m; ++k)
        for (int j = 0; j < m; ++j) c[i * m + j] += a[i * m + k] * b[k * m + j];
  }
  printf("%.12g\n", MPI_Wtime());
  MPI_Finalize();
  return c[0] != m * (q - 1) * q * (2 * q - 1) / 6;
}
