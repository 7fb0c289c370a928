/* Cannon's schedule in plain SMPI, whose products are only declared. The argument is a block's side. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void roll(MPI_Comm grid, int axis, int back, double* block, int words) {
  int source, target;
  if (back == 0) return;
  MPI_Cart_shift(grid, axis, -back, &source, &target);
  MPI_Sendrecv_replace(block, words, MPI_DOUBLE, target, axis, source, axis, grid, MPI_STATUS_IGNORE);
}

int main(int count, char** words) {
  enum { down, across };
  int ranks, me, sides[2] = {0, 0}, wraps[2] = {1, 1}, place[2];
  MPI_Comm grid;
  MPI_Init(&count, &words);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Dims_create(ranks, 2, sides);
  MPI_Cart_create(MPI_COMM_WORLD, 2, sides, wraps, 0, &grid);
  MPI_Cart_coords(grid, me, 2, place);

  const int side = atoi(words[1]), area = side * side;
  double* blocks = calloc(2 * area, sizeof(double));
  for (int step = 0; step < sides[0]; ++step) {
    roll(grid, across, step == 0 ? place[down] : 1, blocks, area);
    roll(grid, down, step == 0 ? place[across] : 1, blocks + area, area);
    smpi_execute_flops(2.0 * area * side);
  }
  if (me == 0) printf("%g\n", MPI_Wtime());
  free(blocks);
  return MPI_Finalize();
}
