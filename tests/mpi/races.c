/* Programs that take whichever message comes first. The argument names one. They run on 4 ranks. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define W MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define SCENE(name) if (strcmp(argv[1], name) == 0)

int main(int argc, char** argv) {
  int rank, got[4] = {0}, index, sum = 0;
  MPI_Request requests[3];
  MPI_Status status;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(W, &rank);
  const double start = MPI_Wtime();
  /* Each of these has only one message that it could take. */
  SCENE("ring")
  for (int round = 0; round < 3; round++)
    MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % 4, 0, got, 1, MPI_INT, MPI_ANY_SOURCE, 0, W, IGNORE);
  SCENE("tags") for (int from = 1; from < 4; from++) {
    if (rank == from) MPI_Send(&rank, 1, MPI_INT, 0, from, W);
    if (rank == 0) MPI_Recv(got, 1, MPI_INT, MPI_ANY_SOURCE, from, W, IGNORE);
  }
  SCENE("barriers") for (int from = 1; from < 4; from++) {
    if (rank == from) MPI_Send(&rank, 1, MPI_INT, 0, 0, W);
    if (rank == 0) MPI_Recv(got, 1, MPI_INT, MPI_ANY_SOURCE, 0, W, IGNORE);
    MPI_Barrier(W);
  }
  /* A token goes from one sender to the next. Only a synchronous send shows that the last message has been taken. */
  if (strstr(argv[1], "token")) {
    if (rank > 1) MPI_Recv(got, 1, MPI_INT, rank - 1, 1, W, IGNORE);
    if (rank > 0) (strcmp(argv[1], "token") == 0 ? MPI_Send : MPI_Ssend)(&rank, 1, MPI_INT, 0, 0, W);
    if (rank % 3 > 0) MPI_Send(&rank, 1, MPI_INT, rank + 1, 1, W);
    for (int at = 0; rank == 0 && at < 3; at++) {
      MPI_Recv(got, 1, MPI_INT, MPI_ANY_SOURCE, 0, W, IGNORE); /* token */
      sum = 10 * sum + got[0];
    }
  }
  if (strstr(argv[1], "any")) {
    const int is_asked = strcmp(argv[1], "asked-any") == 0;
    if (rank > 0 && is_asked) MPI_Recv(got, 0, MPI_INT, 0, 1, W, IGNORE);
    if (rank > 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, W);
    for (int at = 0; rank == 0 && at < 3; at++) MPI_Irecv(got + at, 1, MPI_INT, at + 1, 0, W, requests + at);
    for (int at = 0; rank == 0 && at < 3; at++) {
      if (is_asked) MPI_Send(&rank, 0, MPI_INT, at + 1, 1, W);
      MPI_Waitany(3, requests, &index, IGNORE); /* any */
      sum = 10 * sum + got[index];
    }
  }
  /* Rank 0 joins the others' digits, by their sources or as they come. */
  if (strstr(argv[1], "digits")) {
    if (rank > 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, W);
    for (int at = 1; rank == 0 && at < 4; at++) {
      MPI_Recv(&index, 1, MPI_INT, MPI_ANY_SOURCE, 0, W, &status); /* digits */
      got[strcmp(argv[1], "digits") == 0 ? at : status.MPI_SOURCE] = index;
    }
    sum = 100 * got[1] + 10 * got[2] + got[3];
    if (rank == 0 && argc > 2) sum += getchar() - '0';
    FILE* log = fopen("log.txt", "a");
    if (log) fputs("a run\n", log), fclose(log);
  }
  /* It hangs if the first receive takes the message that the second one needs. */
  SCENE("stolen") {
    if (rank % 3 > 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, W);
    if (rank == 0) MPI_Recv(got, 1, MPI_INT, MPI_ANY_SOURCE, 0, W, IGNORE); /* stolen */
    if (rank == 0) MPI_Recv(got, 1, MPI_INT, 2, 0, W, IGNORE);
  }
  if (rank == 0) printf("sum = %d\n", sum);
  printf("rank %d took %g s\n", rank, MPI_Wtime() - start);
  return MPI_Finalize();
}
