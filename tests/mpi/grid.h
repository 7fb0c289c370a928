/* What the test programs for Fox's and Cannon's algorithms share. Its variables are global on purpose. */
#ifndef GRID_H
#define GRID_H

#include <math.h>
#include <meshmul.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The C library has a function named `step`, which must not take this one's place. */
int rank, q, n, m, step, place[2];
MPI_Comm grid, row, column;

static double a_at(int i, int j) { return (3 * i + 5 * j) % 7 - 3; }
static double b_at(int i, int j) { return (2 * i + j * j) % 5 - 2; }

static void make_grid(int* count, char*** words) {
  int p;
  MPI_Init(count, words);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  n = atoi((*words)[1]);
  q = (int)lround(sqrt(p));
  m = n / q;
  int sides[2] = {q, q}, wraps[2] = {1, 1}, along_row[2] = {0, 1}, along_column[2] = {1, 0};
  MPI_Cart_create(MPI_COMM_WORLD, 2, sides, wraps, 0, &grid);
  MPI_Comm_rank(grid, &rank);
  MPI_Cart_coords(grid, rank, 2, place);
  MPI_Cart_sub(grid, along_row, &row);
  MPI_Cart_sub(grid, along_column, &column);
}

static double* new_block(double (*element)(int, int)) {
  double* block = (double*)calloc(m * m, sizeof(double));
  for (int at = 0; element && at < m * m; ++at) block[at] = element(place[0] * m + at / m, place[1] * m + at % m);
  return block;
}

static void multiply_add(const double* a, const double* b, double* c) {
  for (int i = 0; i < m; ++i)
    for (int k = 0; k < m; ++k)
      for (int j = 0; j < m; ++j) c[i * m + j] += a[i * m + k] * b[k * m + j];
  meshmul_flops(2.0 * m * m * m);
}

static void shift(double* block, MPI_Comm line, int distance) {
  int from, to;
  MPI_Cart_shift(line, 0, distance, &from, &to);
  MPI_Sendrecv_replace(block, m * m, MPI_DOUBLE, to, 0, from, 0, line, MPI_STATUS_IGNORE);
}

/* Each rank checks its own block, which takes no message. */
static int finish(const double* c) {
  int wrong = 0;
  for (int at = 0; at < m * m; ++at) {
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += a_at(place[0] * m + at / m, k) * b_at(k, place[1] * m + at % m);
    wrong |= sum != c[at];
  }
  if (rank == 0) printf("n = %d on a %dx%d grid\n", n, q, q);
  MPI_Finalize();
  return wrong;
}

#endif
