/* Calls whose cost on the host must grow only in step with their number. Usage: growth PATTERN [COUNT] */
#include <meshmul.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATTERN(name) if (strcmp(argv[1], name) == 0)
#define WORLD MPI_COMM_WORLD

int main(int argc, char** argv) {
  int p, rank, place;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(WORLD, &p);
  MPI_Comm_rank(WORLD, &rank);
  const int count = argc > 2 ? atoi(argv[2]) : p;
  double *out = meshmul_dummy_buffer(count * sizeof(double)), *in = meshmul_dummy_buffer(count * sizeof(double));
  PATTERN("waitany") {
    MPI_Request* list = malloc(count * sizeof(MPI_Request));
    for (int at = 0; at < count; ++at)
      rank == 0 ? MPI_Irecv(in, 1, MPI_DOUBLE, 1, at, WORLD, &list[at])
                : MPI_Isend(out, 1, MPI_DOUBLE, 0, at, WORLD, &list[at]);
    for (int at = 0; at < count; ++at) MPI_Waitany(count, list, &place, MPI_STATUS_IGNORE);
  }
  PATTERN("phases") for (int at = 0; at < count; ++at) {
    char name[32];
    sprintf(name, "step %d", at);
    meshmul_phase(name);
    MPI_Barrier(WORLD);
  }
  PATTERN("communicators") {
    MPI_Comm line, half, node, most;
    MPI_Group all, others;
    MPI_Cart_create(WORLD, 1, &p, (int[]){1}, 0, &line);
    MPI_Comm_split(WORLD, rank % 2, -rank, &half);
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_group(WORLD, &all);
    MPI_Group_excl(all, 1, (int[]){0}, &others);
    MPI_Comm_create(WORLD, others, &most);
  }
  PATTERN("collectives") {
    MPI_Allgather(out, 1, MPI_DOUBLE, in, 1, MPI_DOUBLE, WORLD);
    MPI_Alltoall(out, 1, MPI_DOUBLE, in, 1, MPI_DOUBLE, WORLD);
    MPI_Reduce_scatter_block(out, in, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    int *counts = rank == 0 ? malloc(p * sizeof(int)) : NULL, *places = rank == 0 ? malloc(p * sizeof(int)) : NULL;
    for (int at = 0; rank == 0 && at < p; ++at) counts[at] = 1, places[at] = at;
    MPI_Gatherv(out, 1, MPI_DOUBLE, in, counts, places, MPI_DOUBLE, 0, WORLD);
  }
  return MPI_Finalize();
}
