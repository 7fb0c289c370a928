/* Small programs whose times follow by hand, and some that go wrong. The first argument names one. */
#include <meshmul.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

enum { words = 100, most = 64 };
static double block[words], blocks[most * words];
static int rank, size;

static void send_to(int to) { MPI_Send(block, words, MPI_DOUBLE, to, 7, WORLD); }
static void receive_from(int from) { MPI_Recv(block, words, MPI_DOUBLE, from, 7, WORLD, MPI_STATUS_IGNORE); }

static void first_to_last(void) {
  if (rank == 0) send_to(size - 1);
  if (rank == size - 1) receive_from(0);
}

static void fan_out(void) {
  MPI_Request requests[most];
  if (rank > 0) return receive_from(0);
  for (int to = 1; to < size; ++to) MPI_Isend(block, words, MPI_DOUBLE, to, 7, WORLD, &requests[to - 1]);
  MPI_Waitall(size - 1, requests, MPI_STATUSES_IGNORE);
}

/* Under one port in strict order of posting, this correct program would deadlock. */
static void halo(void) {
  MPI_Request requests[4];
  const int sides[2] = {(rank + size - 1) % size, (rank + 1) % size};
  for (int at = 0; at < 2; ++at) MPI_Irecv(blocks + at * words, words, MPI_DOUBLE, sides[at], 7, WORLD, &requests[at]);
  for (int at = 0; at < 2; ++at) MPI_Isend(block, words, MPI_DOUBLE, sides[at], 7, WORLD, &requests[2 + at]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

static void poll(void) {
  MPI_Request request;
  if (rank == 0) return send_to(1);
  MPI_Irecv(block, words, MPI_DOUBLE, 0, 7, WORLD, &request);
  for (int done = 0; !done;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

static void probe(void) {
  if (rank == 0) meshmul_flops(1e6);
  if (rank == size - 1) MPI_Probe(0, 7, WORLD, MPI_STATUS_IGNORE);
  first_to_last();
}

/* The broadcast goes on while the ranks compute for longer than it takes. */
static void hidden_broadcast(void) {
  MPI_Request request;
  MPI_Ibcast(block, words, MPI_DOUBLE, 0, WORLD, &request);
  meshmul_flops(1e6);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void put(void) {
  MPI_Win window;
  MPI_Win_create(blocks, sizeof blocks, sizeof(double), MPI_INFO_NULL, WORLD, &window);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  if (rank > 0) MPI_Put(block, words, MPI_DOUBLE, 0, 0, words, MPI_DOUBLE, window);
  MPI_Win_unlock(0, window);
}

static void spin(void) {
  for (volatile int turns = 0;;) turns = 1 - turns; /* endless */
}

static void work(void) {
  volatile double sum = 0;
  for (int turn = 0; turn < 2000000; ++turn) sum = sum + turn;
  meshmul_flops(1000.0 * (rank + 1));
}

static void echo(int count, char** arguments) {
  char line[80] = "", name[MPI_MAX_PROCESSOR_NAME];
  int length;
  MPI_Get_processor_name(name, &length);
  if (rank == size - 1) fprintf(stderr, "on %s\n", name);
  if (rank > 0) return;
  for (int at = 2; at < count; ++at) printf("[%s]", arguments[at]);
  if (scanf("%79s", line) == 1) printf(" read %s", line);
}

int main(int count, char** arguments) {
  if (count > 1 && strcmp(arguments[1], "no-init") == 0) MPI_Comm_size(WORLD, &size);
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  MPI_Request request = MPI_REQUEST_NULL;
#define SCENE(name) if (strcmp(arguments[1], name) == 0)
  SCENE("message") first_to_last();
  SCENE("byte") MPI_Bcast(block, 1, MPI_CHAR, 0, WORLD);
  SCENE("fan") fan_out();
  SCENE("halo") halo();
  SCENE("poll") poll();
  SCENE("probe") probe();
  SCENE("hidden") hidden_broadcast();
  SCENE("put") put();
  SCENE("work") work();
  SCENE("echo") echo(count, arguments);
  SCENE("MPI_Barrier") MPI_Barrier(WORLD);
  SCENE("MPI_Bcast") MPI_Bcast(block, words, MPI_DOUBLE, 1, WORLD);
  SCENE("MPI_Reduce") MPI_Reduce(block, blocks, words, MPI_DOUBLE, MPI_SUM, 1, WORLD);
  SCENE("MPI_Allreduce") MPI_Allreduce(block, blocks, words, MPI_DOUBLE, MPI_SUM, WORLD);
  SCENE("MPI_Scatter") MPI_Scatter(blocks, words, MPI_DOUBLE, block, words, MPI_DOUBLE, 1, WORLD);
  SCENE("MPI_Gather") MPI_Gather(block, words, MPI_DOUBLE, blocks, words, MPI_DOUBLE, 1, WORLD);
  SCENE("MPI_Allgather") MPI_Allgather(block, words, MPI_DOUBLE, blocks, words, MPI_DOUBLE, WORLD);
  SCENE("MPI_Alltoall") MPI_Alltoall(blocks, words, MPI_DOUBLE, blocks + size * words, words, MPI_DOUBLE, WORLD);
  SCENE("MPI_Ibcast") MPI_Ibcast(block, words, MPI_DOUBLE, 1, WORLD, &request);
  SCENE("MPI_Iallreduce") MPI_Iallreduce(block, blocks, words, MPI_DOUBLE, MPI_SUM, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  SCENE("probe-first") MPI_Probe(previous, 7, WORLD, MPI_STATUS_IGNORE);
  SCENE("poll-first") for (int found = 0; rank == 0 && !found;) MPI_Iprobe(1, 7, WORLD, &found, MPI_STATUS_IGNORE);
  SCENE("wrong-tag")
  MPI_Sendrecv(block, 1, MPI_DOUBLE, rank == 0 ? 1 : MPI_PROC_NULL, 6, blocks, 1, MPI_DOUBLE,
               rank == 1 ? 0 : MPI_PROC_NULL, 7, WORLD, MPI_STATUS_IGNORE);
  SCENE("truncated") MPI_Bcast(block, rank == 2 ? 2 : 4, MPI_INT, 0, WORLD);
  SCENE("late-deadlock") MPI_Barrier(WORLD), receive_from(previous);
  SCENE("send-first") send_to(next), receive_from(previous);
  SCENE("receive-first") receive_from(previous), send_to(next);
  if (rank == 2) {
    SCENE("abort") MPI_Abort(WORLD, 42);
    SCENE("crash") printf("last words"), *(volatile int*)NULL = 1;
    SCENE("bad-rank") send_to(size);
    SCENE("exit") exit(3);
    SCENE("endless") spin();
    SCENE("unset-request") request = (MPI_Request)block, MPI_Wait(&request, MPI_STATUS_IGNORE);
    SCENE("merge") MPI_Intercomm_merge(WORLD, 0, NULL);
  }
  SCENE("abort") MPI_Barrier(WORLD);
  MPI_Finalize();
  return 0;
}
