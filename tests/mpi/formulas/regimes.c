/* Usage: regimes KIND N, or regimes KIND with N on the standard input.
   A round does n²/p flops, and passes n/p words round a ring. KIND says how the program departs from one round. */
#include <meshmul.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int p, rank, n;
static const char* kind;

static int is(const char* name) { return strcmp(kind, name) == 0; }

static void one_round(void) {
  const int words = n / p;
  double *out = calloc(words, sizeof *out), *in = calloc(words, sizeof *in);
  MPI_Request requests[2];
  MPI_Irecv(in, words, MPI_DOUBLE, (rank + p - 1) % p, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(out, words, MPI_DOUBLE, (rank + 1) % p, 0, MPI_COMM_WORLD, &requests[1]);
  if (is("overlap")) meshmul_flops(1.0 * n * words);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  if (!is("overlap")) meshmul_flops(1.0 * n * words);
  free(out);
  free(in);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  kind = argv[1];
  char line[32] = "";
  if (argc > 2) n = atoi(argv[2]);
  if (argc == 2 && rank == 0 && fgets(line, sizeof line, stdin)) n = atoi(line);
  if (argc == 2) MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (is("deaf")) n = 60;
  if (is("few-ranks") && p > 8) MPI_Abort(MPI_COMM_WORLD, 1);
  for (volatile int hangs = is("hangs"); hangs;) continue;

  MPI_Pcontrol(1);
  one_round();
  if ((is("large-n") && n > 2000) || (is("small-n") && n < 50) || (is("large-p") && p > 100)) one_round();
  for (int reach = 2; is("doubling") && reach < n; reach *= 2) one_round();
  MPI_Pcontrol(0);
  if (rank == 0) printf("n = %d\n", n);
  return MPI_Finalize();
}
