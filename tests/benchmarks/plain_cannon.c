/* Cannon's messages as a student sends them, with declared flops. Usage: plain_cannon N [dummy] */
#include <math.h>
#include <meshmul.h>
#include <mpi.h>
#include <stdlib.h>

static void shift(double* block, int words, MPI_Comm grid, int axis, int steps) {
  int from, to;
  MPI_Cart_shift(grid, axis, steps, &from, &to);
  MPI_Sendrecv_replace(block, words, MPI_DOUBLE, to, 0, from, 0, grid, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
  int p, rank, place[2];
  MPI_Comm grid;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  const int q = (int)lround(sqrt(p)), m = atoi(argv[1]) / q;
  MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){q, q}, (int[]){1, 1}, 0, &grid);
  MPI_Comm_rank(grid, &rank);
  MPI_Cart_coords(grid, rank, 2, place);
  const size_t bytes = sizeof(double) * m * m;
  double* a = argc > 2 ? meshmul_dummy_buffer(bytes) : malloc(bytes);
  double* b = argc > 2 ? meshmul_dummy_buffer(bytes) : malloc(bytes);
  shift(a, m * m, grid, 1, -place[0]);
  shift(b, m * m, grid, 0, -place[1]);
  meshmul_flops(2.0 * m * m * m);
  for (int step = 1; step < q; ++step) {
    shift(a, m * m, grid, 1, -1);
    shift(b, m * m, grid, 0, -1);
    meshmul_flops(2.0 * m * m * m);
  }
  return MPI_Finalize();
}
