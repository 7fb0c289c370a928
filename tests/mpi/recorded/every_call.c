/* Makes each kind of call that a recording can hold, with sizes and work that differ from rank to rank. */
#include <meshmul.h>
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
enum { most = 8 };
static int rank, p, next, before, counts[most], mine[most], starts[most];
static double outgoing[4096], incoming[4096];
/* They hold whatever type a call gives. */
static void *out = outgoing, *in = incoming;

static void scene(const char* name) {
  MPI_Barrier(WORLD);
  meshmul_phase(name);
  for (int at = 0; at < 300 * (rank * 3 % p); ++at) outgoing[at] += outgoing[at + 1] * 2;
  meshmul_flops(700.0 * next);
}

static void messages(void) {
  static char attached[9000];
  MPI_Request requests[4];
  MPI_Message taken;
  scene("messages");
  MPI_Irecv(in, 900, MPI_DOUBLE, before, MPI_ANY_TAG, WORLD, requests);
  MPI_Ssend(out, 100 * rank, MPI_DOUBLE, next, 3, WORLD);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Sendrecv(out, rank, MPI_INT, before, 1, in, 9, MPI_INT, next, 1, WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv_replace(in, 33, MPI_CHAR, rank ? before : MPI_PROC_NULL, 0, next ? next : MPI_PROC_NULL, 0, WORLD,
                       MPI_STATUS_IGNORE);
  scene("requests");
  MPI_Isend(out, 1, MPI_INT, next, 5, WORLD, requests);
  MPI_Isend(out, 2, MPI_INT, before, 6, WORLD, requests + 1);
  MPI_Probe(next, 6, WORLD, MPI_STATUS_IGNORE);
  MPI_Recv(in, 2, MPI_INT, next, 6, WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(requests + 1, MPI_STATUS_IGNORE);
  usleep(30 * rank);
  MPI_Mprobe(before, 5, WORLD, &taken, MPI_STATUS_IGNORE);
  MPI_Mrecv(in, 1, MPI_INT, &taken, MPI_STATUS_IGNORE);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Send_init(out, 50 + rank, MPI_DOUBLE, next, 0, WORLD, requests);
  MPI_Recv_init(in, 99, MPI_DOUBLE, before, 0, WORLD, requests + 1);
  for (int round = 0; round < 3; ++round) {
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Request_free(requests);
  MPI_Request_free(requests + 1);
  MPI_Irecv(in, 1, MPI_INT, before, 99, WORLD, requests);
  MPI_Cancel(requests);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Buffer_attach(attached, sizeof attached);
  MPI_Bsend(out, 1000, MPI_DOUBLE, next, 0, WORLD);
  MPI_Recv(in, 1000, MPI_DOUBLE, before, 0, WORLD, MPI_STATUS_IGNORE);
}

static void collectives(void) {
  MPI_Request request;
  MPI_Datatype column;
  MPI_Type_vector(7, 2, 5, MPI_FLOAT, &column);
  MPI_Type_commit(&column);
  scene("rooted");
  MPI_Bcast(in, 3, column, 2, WORLD);
  MPI_Gather(rank == 1 ? MPI_IN_PLACE : out, 9, MPI_DOUBLE, in, 9, MPI_DOUBLE, 1, WORLD);
  MPI_Scatter(out, 14, MPI_FLOAT, in, 1, column, 0, WORLD);
  MPI_Gatherv(out, counts[rank], MPI_INT, in, counts, starts, MPI_INT, p - 1, WORLD);
  MPI_Iscatterv(out, counts, starts, MPI_DOUBLE, in, counts[rank], MPI_DOUBLE, 1, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  scene("all");
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 11, MPI_DOUBLE, WORLD);
  MPI_Allgatherv(out, counts[rank], MPI_INT, in, counts, starts, MPI_INT, WORLD);
  MPI_Alltoall(out, 5, MPI_SHORT, in, 5, MPI_SHORT, WORLD);
  MPI_Alltoallv(out, counts, starts, MPI_DOUBLE, in, mine, starts, MPI_DOUBLE, WORLD);
  MPI_Ibarrier(WORLD, &request);
  meshmul_flops(5000);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

struct Weighted {
  double weight;
  int count;
  char mark;
};

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the signature */
static void add_weights(void* left, void* right, int* count, MPI_Datatype* type) {
  (void)type;
  for (int at = 0; at < *count; ++at) ((struct Weighted*)right)[at].weight += ((struct Weighted*)left)[at].weight;
}

static void reductions(void) {
  const int ones[] = {1, 1, 1};
  const MPI_Aint places[] = {0, offsetof(struct Weighted, count), offsetof(struct Weighted, mark)};
  const MPI_Datatype parts[] = {MPI_DOUBLE, MPI_INT, MPI_CHAR};
  MPI_Datatype weighted;
  MPI_Op in_order;
  MPI_Type_create_struct(3, ones, places, parts, &weighted);
  MPI_Type_commit(&weighted);
  MPI_Op_create(add_weights, 0, &in_order);
  scene("reductions");
  MPI_Reduce(out, in, 200, MPI_FLOAT, MPI_SUM, 1, WORLD);
  MPI_Reduce(out, in, 20, weighted, in_order, 2, WORLD);
  MPI_Allreduce(MPI_IN_PLACE, in, 31, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD);
  MPI_Scan(out, in, 17, MPI_INT, MPI_MAX, WORLD);
  MPI_Exscan(out, in, 17, MPI_DOUBLE, MPI_SUM, WORLD);
  MPI_Reduce_scatter(out, in, counts, MPI_DOUBLE, MPI_SUM, WORLD);
  MPI_Reduce_scatter_block(out, in, 6, MPI_DOUBLE, MPI_SUM, WORLD);
  MPI_Reduce_local(out, in, 100 * rank, MPI_DOUBLE, MPI_SUM);
}

static void groups(void) {
  const int wraps = 0, pair[] = {2, 0};
  MPI_Comm half, line, copy, two;
  MPI_Group all, some;
  scene("communicators");
  MPI_Comm_split(WORLD, rank == 3 ? MPI_UNDEFINED : rank % 2, -rank, &half);
  if (half != MPI_COMM_NULL) MPI_Bcast(in, 64, MPI_DOUBLE, 0, half);
  MPI_Comm_group(WORLD, &all);
  MPI_Group_incl(all, 2, pair, &some);
  if (rank == 0 || rank == 2) {
    MPI_Comm_create_group(WORLD, some, 0, &two);
    MPI_Bcast(in, 128, MPI_DOUBLE, 0, two);
  }
  MPI_Cart_create(WORLD, 1, &p, &wraps, 0, &line);
  MPI_Comm_dup(line, &copy);
  MPI_Neighbor_allgather(out, 40, MPI_DOUBLE, in, 40, MPI_DOUBLE, copy);
  MPI_Comm_free(&copy);

  MPI_Win window;
  scene("windows");
  MPI_Win_create(in, sizeof incoming, sizeof(double), MPI_INFO_NULL, WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Put(out, 10 + rank, MPI_DOUBLE, next, 0, 10 + rank, MPI_DOUBLE, window);
  MPI_Get(outgoing + 100, 200, MPI_DOUBLE, before, 100, 200, MPI_DOUBLE, window);
  MPI_Accumulate(out, 7, MPI_DOUBLE, 0, 500, 7, MPI_DOUBLE, MPI_SUM, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

int main(int count, char** words) {
  MPI_Init(&count, &words);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &p);
  next = (rank + 1) % p;
  before = (rank + p - 1) % p;
  for (int at = 0; at < p; ++at) counts[at] = 10 * at, mine[at] = 10 * rank, starts[at] = 100 * at;
  messages();
  MPI_Wtime();
  collectives();
  MPI_Wtime();
  reductions();
  groups();
  if (rank == 0) puts("done");
  return MPI_Finalize();
}
