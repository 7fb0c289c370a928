/* Scenes for the page of one run. A comment names each line that a test looks for. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define SCENE(name) if (strcmp(argv[1], name) == 0)

static double x[8000];

/* Two flops an element. */
static void scale(int count) {
  for (int i = 0; i < count; i++) x[i] = 3 * x[i] + 1; /* scale */
}

static void pass_round(int rank, int p, int rounds) {
  for (int round = 0; round < rounds; round++)
    MPI_Sendrecv(x, 0, MPI_DOUBLE, (rank + 1) % p, 0, x + 1, 0, MPI_DOUBLE, (rank + p - 1) % p, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
  int rank, p;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  SCENE("lines") {
    if (rank == 0) {
      scale(5000);                                         /* first call */
      MPI_Send(x, 1000, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD); /* send */
    } else {
      MPI_Recv(x, 1000, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* receive */
      scale(8000);                                                            /* second call */
      for (int i = 0; i < 2000; i++) {                                        /* two lines */
        x[i] += x[i + 1];
        x[i] *= x[i + 2];
      }
    }
  }
  SCENE("uneven") for (int round = 0; round < 4; round++) {
    scale(rank == (round == 0 ? 0 : p - 1) ? 8000 : 1000); /* uneven */
    MPI_Barrier(MPI_COMM_WORLD);                           /* barrier */
  }
  SCENE("late") {
    if (rank == 1) scale(8000);
    MPI_Pcontrol(1);
    scale(1000);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Pcontrol(0);
  }
  SCENE("long") {
    pass_round(rank, p, 10000);
    MPI_Recv(x, 1, MPI_DOUBLE, 1 - rank, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* stuck */
  }
  SCENE("fail") {
    pass_round(rank, p, 1);
    const char* how = rank == atoi(argv[3]) ? argv[2] : "";
    if (strcmp(how, "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 7);                       /* abort */
    if (strcmp(how, "crash") == 0) *(volatile int*)NULL = rank;                        /* crash */
    if (strcmp(how, "invalid") == 0) MPI_Send(x, 1, MPI_DOUBLE, p, 0, MPI_COMM_WORLD); /* invalid */
    while (strcmp(how, "spin") == 0) continue;
    MPI_Barrier(MPI_COMM_WORLD); /* last barrier */
    MPI_Finalize();
    return strcmp(how, "status") == 0;
  }
  return MPI_Finalize(); /* end */
}
