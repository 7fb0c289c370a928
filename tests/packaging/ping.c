/* One word from rank 0 to rank 1, after 1,000 flops. */
#include <meshmul.h>
#include <mpi.h>

int main(int argc, char** argv) {
  int rank;
  double word = 1;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  meshmul_flops(1000);
  if (rank == 0) MPI_Send(&word, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
  if (rank == 1) MPI_Recv(&word, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
