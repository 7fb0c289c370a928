/* Usage: skeletons SCENE [NUMBER]. Programs for many ranks or many messages. */
#include <meshmul.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SCENE(name) if (strcmp(scene, name) == 0)
#define WORLD MPI_COMM_WORLD

enum { words = 100 };
static int rank, p;

static void every_collective(double* out, double* in) {
  int *counts = malloc(p * sizeof(int)), *places = malloc(p * sizeof(int));
  for (int member = 0; member < p; ++member) counts[member] = member + 1, places[member] = member * words;
  MPI_Bcast(out, words, MPI_DOUBLE, 1, WORLD);
  MPI_Scatter(out, words, MPI_DOUBLE, in, words, MPI_DOUBLE, 2, WORLD);
  MPI_Gather(out, words, MPI_DOUBLE, in, words, MPI_DOUBLE, 3, WORLD);
  MPI_Allgather(out, words, MPI_DOUBLE, in, words, MPI_DOUBLE, WORLD);
  MPI_Alltoall(out, words, MPI_DOUBLE, in, words, MPI_DOUBLE, WORLD);
  MPI_Gatherv(out, rank + 1, MPI_DOUBLE, in, counts, places, MPI_DOUBLE, 0, WORLD);
  MPI_Allgatherv(out, rank + 1, MPI_DOUBLE, in, counts, places, MPI_DOUBLE, WORLD);
  MPI_Reduce(out, in, words, MPI_DOUBLE, MPI_SUM, 1, WORLD);
  MPI_Allreduce(out, in, words, MPI_DOUBLE, MPI_SUM, WORLD);
  MPI_Reduce_scatter(out, in, counts, MPI_DOUBLE, MPI_SUM, WORLD);
  MPI_Reduce_scatter_block(out, in, words, MPI_DOUBLE, MPI_SUM, WORLD);
  MPI_Exscan(out, in, words, MPI_DOUBLE, MPI_SUM, WORLD);
  MPI_Win window;
  MPI_Win_create(in, words * sizeof(double), sizeof(double), MPI_INFO_NULL, WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Put(out, words, MPI_DOUBLE, (rank + 1) % p, 0, words, MPI_DOUBLE, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

/* A shift of 8 GB, in ways that would be mistakes with real buffers. Then one that reaches a real buffer. */
static void shift_gigabytes(void) {
  double *block = realloc(meshmul_dummy_buffer(8), 8000000000), real = 5;
  MPI_Request request;
  MPI_Isend(block, 1000000000, MPI_DOUBLE, (rank + 1) % p, 0, WORLD, &request);
  block[0] = rank;
  MPI_Recv(block, 2000000000, MPI_INT, (rank + p - 1) % p, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Sendrecv(block, 1, MPI_DOUBLE, (rank + 1) % p, 0, &real, 1, MPI_DOUBLE, (rank + p - 1) % p, 0, WORLD,
               MPI_STATUS_IGNORE);
  if (rank == 0) printf("%g\n", real);
  free(block);
}

/* In a square, each row broadcasts its first rank, and the first column adds those up. */
static void rows_and_columns(int side) {
  MPI_Comm grid, row, column;
  MPI_Cart_create(WORLD, 2, (int[]){side, side}, (int[]){1, 1}, 0, &grid);
  MPI_Cart_sub(grid, (int[]){0, 1}, &row);
  MPI_Comm_split(WORLD, rank % side, rank, &column);
  long first = rank, sum = 0;
  MPI_Bcast(&first, 1, MPI_LONG, 0, row);
  if (rank % side == side - 1) MPI_Reduce(&first, &sum, 1, MPI_LONG, MPI_SUM, 0, column);
  if (rank == side - 1) printf("%ld\n", sum);
}

/* Each rank waits for the one before it, and rank 1 computes for longer. */
static void shift(int steps, int has_phases) {
  double* block = meshmul_dummy_buffer(words * sizeof(double));
  for (int step = 0; step < steps; ++step) {
    if (has_phases) meshmul_phase("compute");
    meshmul_flops(rank == 1 ? 3000 : 1000);
    if (has_phases) meshmul_phase("shift");
    MPI_Sendrecv_replace(block, words, MPI_DOUBLE, (rank + 1) % p, 0, (rank + p - 1) % p, 0, WORLD, MPI_STATUS_IGNORE);
  }
}

/* Rank r sends once it has computed for p - r units, so rank 0 gets them from the last down. It packs its list. */
static void take_any(int moves_last) {
  if (rank > 0) meshmul_flops(1e5 * (p - rank));
  if (rank > 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
  if (rank > 0) return;
  int got[16], count = p - 1, place;
  MPI_Request list[16];
  MPI_Status status;
  for (int at = 0; at < count; ++at) MPI_Irecv(&got[at], 1, MPI_INT, (3 * at) % count + 1, 0, WORLD, &list[at]);
  if (moves_last) meshmul_flops(1e7);
  while (MPI_Waitany(count, list, &place, &status), place != MPI_UNDEFINED) {
    printf("%d ", status.MPI_SOURCE);
    --count;
    if (moves_last)
      list[place] = list[count];
    else
      memmove(&list[place], &list[place + 1], (count - place) * sizeof(MPI_Request));
  }
  puts("");
}

/* All have come. The last moves to the front, and with `forgets` also stays where it was. */
static void move_to_front(int forgets) {
  int got[4], place;
  MPI_Request list[4];
  MPI_Status status;
  if (rank > 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
  if (rank > 0) return;
  for (int at = 0; at < 4; ++at) MPI_Irecv(&got[at], 1, MPI_INT, at + 1, 0, WORLD, &list[at]);
  meshmul_flops(1e7);
  for (int turn = 0; turn < 4; ++turn) {
    MPI_Waitany(4, list, &place, &status);
    printf("%d%c", status.MPI_SOURCE, turn < 3 ? ' ' : '\n');
    if (turn == 0) list[0] = list[3];
    if (turn == 0 && !forgets) list[3] = MPI_REQUEST_NULL;
  }
}

/* One message has dummy data and two real variables. */
static void send_header(void) {
  static int header;
  int local = header = rank == 1 ? 42 : -1;
  MPI_Aint places[3];
  MPI_Datatype type;
  MPI_Get_address(meshmul_dummy_buffer(words * sizeof(int)), &places[0]);
  MPI_Get_address(&header, &places[1]);
  MPI_Get_address(&local, &places[2]);
  MPI_Type_create_hindexed(3, (int[]){words, 1, 1}, places, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Bcast(MPI_BOTTOM, 1, type, 1, WORLD);
  if (rank == 0) printf("%d %d\n", header, local);
}

static int descend(int depth) {
  volatile char frame[1000];
  frame[0] = (char)depth;
  return depth == 0 ? 0 : descend(depth - 1) + frame[0];
}

/* The odd ranks give dummies. Each even rank prints what it got from the first and the last even rank. */
static void mix_buffers(int all_to_all) {
  const size_t bytes = p * sizeof(int);
  int* out = rank % 2 ? meshmul_dummy_buffer(bytes) : malloc(bytes);
  int* in = rank % 2 ? meshmul_dummy_buffer(bytes) : calloc(bytes, 1);
  for (int i = 0; i < p && rank % 2 == 0; ++i) out[i] = 100 + rank;
  if (all_to_all)
    MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
  else
    MPI_Allgather(out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
  MPI_Bcast(out, p, MPI_INT, 2, WORLD);
  if (rank % 2 == 0) printf("%d %d %d\n", in[0], in[p - 1], out[p - 1]);
  if (rank % 2 == 0) free(out), free(in);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &p);
  const char* scene = argv[1];
  const int number = argc > 2 ? atoi(argv[2]) : 0;
  const size_t bytes = (size_t)p * words * sizeof(double);
  SCENE("real") every_collective(calloc(bytes, 1), calloc(bytes, 1));
  SCENE("dummy") every_collective(meshmul_dummy_buffer(bytes), meshmul_dummy_buffer(bytes));
  SCENE("gigabytes") shift_gigabytes();
  SCENE("square") rows_and_columns(number);
  SCENE("any") take_any(number);
  SCENE("front") move_to_front(number);
  SCENE("mixed") mix_buffers(number);
  SCENE("header") send_header();
  SCENE("deep") if (rank == p - 1) descend(number);
  SCENE("ordinary") {
    int* own = meshmul_dummy_buffer(sizeof(int));
    *own = rank;
    MPI_Bcast(own, 1, MPI_INT, 1, WORLD);
    if (rank == 0) printf("%d\n", *own);
    free(own);
  }
  /* The middle third of each of these is its region. */
  SCENE("phases") shift(number, 0), meshmul_region_begin(), shift(number, 1), meshmul_region_end(), shift(number, 0);
  SCENE("own timers") {
    shift(number, 0);
    MPI_Wtime();
    for (int step = 0; step < 2 * number; ++step) {
      double token = 0;
      if (rank == 0 && step == number) MPI_Wtime();
      if (rank == step % p) MPI_Send(&token, 1, MPI_DOUBLE, (rank + 1) % p, 1, WORLD);
      if (rank == (step + 1) % p) MPI_Recv(&token, 1, MPI_DOUBLE, step % p, 1, WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Wtime();
  }
  SCENE("timers") {
    shift(number, 0);
    if (rank == 1) MPI_Wtime();
    shift(number, 0);
    if (rank == 1) MPI_Wtime();
    shift(number, 0);
  }
  return MPI_Finalize();
}
