/* Programs that are wrong, and right ones that look like them. The argument names one, and the line of a mistake has
   that name as its comment. They run on 4 ranks. */
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define W MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define SCENE(name) if (strcmp(scene, name) == 0)

static const char* scene;
static int rank, next, before, x[16], y[16];
static double a[4][4], b[16];
static MPI_Request r, other;

struct Particle {
  int id;
  char kind;
  double place[2];
};

struct Matrix {
  long n;
  double* values;
};

static MPI_Datatype committed(MPI_Datatype type) {
  MPI_Type_commit(&type);
  return type;
}

static MPI_Datatype particle_type(MPI_Aint place_offset) {
  MPI_Datatype type;
  MPI_Type_create_struct(3, (int[]){1, 1, 2}, (MPI_Aint[]){0, offsetof(struct Particle, kind), place_offset},
                         (MPI_Datatype[]){MPI_INT, MPI_CHAR, MPI_DOUBLE}, &type);
  return committed(type);
}

__attribute__((noinline)) static void send_local(void) {
  double local[8] = {0};
  MPI_Isend(local, 8, MPI_DOUBLE, next, 0, W, &r);
}

__attribute__((noinline)) static void broadcast(double* numbers, int count) {
  MPI_Bcast(numbers, count, MPI_DOUBLE, 0, W); /* passed-array */
}

static void shift_columns(int sent, int received) {
  MPI_Datatype column;
  MPI_Type_vector(4, 1, 4, MPI_DOUBLE, &column);
  column = committed(column);
  MPI_Isend(&a[0][sent], 1, column, next, 0, W, &r);
  MPI_Recv(&a[0][received], 1, column, before, 0, W, IGNORE); /* same-column */
  a[0][3] = 1;
  MPI_Wait(&r, IGNORE);
}

static void buffers(void) {
  SCENE("other-column") shift_columns(0, 1);
  SCENE("same-column") shift_columns(1, 1);
  SCENE("two-sends") {
    MPI_Isend(x, 4, MPI_INT, next, 0, W, &r);
    MPI_Sendrecv(x, 4, MPI_INT, next, 1, x + 4, 4, MPI_INT, before, 1, W, IGNORE);
    MPI_Recv(y, 4, MPI_INT, before, 0, W, IGNORE);
    MPI_Wait(&r, IGNORE);
  }
  SCENE("send-of-receive") {
    MPI_Irecv(x, 4, MPI_INT, before, 0, W, &r);
    MPI_Send(x + 3, 4, MPI_INT, next, 0, W); /* send-of-receive */
    MPI_Wait(&r, IGNORE);
  }
  SCENE("persistent") {
    MPI_Send_init(x, 4, MPI_INT, next, 0, W, &r);
    for (int round = 0; round < 3; round++) {
      x[0] = round;
      MPI_Start(&r); /* persistent */
      MPI_Recv(y, 4, MPI_INT, before, 0, W, IGNORE);
      x[3] += round == 2;
      MPI_Wait(&r, IGNORE);
    }
  }
  SCENE("changed-collective") {
    MPI_Iallreduce(x, y, 4, MPI_INT, MPI_SUM, W, &r); /* changed-collective */
    x[2] = 1;
    MPI_Wait(&r, IGNORE);
  }
  SCENE("own-part") MPI_Allgather(x + rank, 1, MPI_INT, x, 1, MPI_INT, W); /* own-part */
  SCENE("parts-overlap") {
    const int counts[] = {2, 2, 2, 2}, places[] = {0, 1, 2, 3};
    MPI_Gatherv(x, 2, MPI_INT, y, counts, places, MPI_INT, 0, W); /* parts-overlap */
  }
  SCENE("freed") {
    double* block = calloc(8, sizeof(double));
    MPI_Irecv(block, 8, MPI_DOUBLE, before, 0, W, &r);
    free(block); /* freed */
    MPI_Send(b, 8, MPI_DOUBLE, next, 0, W);
    MPI_Wait(&r, IGNORE);
  }
  SCENE("returned") {
    send_local();
    MPI_Recv(b, 8, MPI_DOUBLE, before, 0, W, IGNORE); /* returned */
    MPI_Wait(&r, IGNORE);
  }
}

static void memory(void) {
  const int n = 5 + (rank > 99);
  double varying[n];
  memset(varying, 0, sizeof varying);
  SCENE("whole-array") broadcast(varying, n);
  SCENE("passed-array") broadcast(varying, n + 1);
  SCENE("global") MPI_Bcast(x + 1, 16, MPI_INT, 0, W); /* global */
  SCENE("shrunk") {
    int* numbers = realloc(calloc(99, sizeof(int)), 8);
    MPI_Bcast(numbers, 3, MPI_INT, 0, W); /* shrunk */
  }
  SCENE("unset-pointer") MPI_Bcast(rank == 2 ? (int*)4096 : x, 3, MPI_INT, 0, W); /* unset-pointer */
  SCENE("several-variables") {
    MPI_Aint first, second;
    MPI_Datatype both;
    MPI_Get_address(b, &first);
    MPI_Get_address(x, &second);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, second - first}, (MPI_Datatype[]){MPI_DOUBLE, MPI_INT},
                           &both);
    x[0] = rank == 0 ? 7 : 0;
    MPI_Bcast(b, 1, committed(both), 0, W);
    if (x[0] != 7) abort();
  }
  SCENE("byte-stride") {
    MPI_Datatype column;
    MPI_Type_create_hvector(4, 1, 8 * sizeof(double), MPI_DOUBLE, &column);
    MPI_Bcast(a, 1, committed(column), 0, W); /* byte-stride */
  }
  SCENE("long-member") {
    MPI_Datatype type;
    MPI_Type_create_struct(1, (int[]){17}, (MPI_Aint[]){0}, (MPI_Datatype[]){MPI_DOUBLE}, &type);
    MPI_Bcast(b, 1, committed(type), 0, W); /* long-member */
  }
  SCENE("pointer-comes-home") {
    struct Matrix own = {1, calloc(1, sizeof(double))}, others;
    void* untyped = &own;
    MPI_Sendrecv(&own, sizeof own, MPI_BYTE, next, 0, &others, sizeof own, MPI_BYTE, before, 0, W, IGNORE);
    MPI_Sendrecv(&others, sizeof own, MPI_BYTE, before, 0, untyped, sizeof own, MPI_BYTE, next, 0, W, IGNORE);
    printf("%g\n", own.values[0]);
  }
  if (strstr(scene, "-field")) {
    struct Matrix matrix = {1, calloc(1, sizeof(double))};
    MPI_Bcast(&matrix, sizeof matrix, MPI_BYTE, 0, W); /* followed-field */
    SCENE("replaced-field") matrix.values = b;
    printf("%g\n", matrix.values[0]);
  }
}

static void types(void) {
  struct Particle particles[2] = {{0}};
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  SCENE("struct") MPI_Bcast(particles, 2, particle_type(offsetof(struct Particle, place)), 0, W);
  SCENE("no-padding") MPI_Bcast(particles, 2, particle_type(5), 0, W); /* no-padding */
  SCENE("sign") MPI_Bcast(x, 4, MPI_UNSIGNED, 0, W);                   /* sign */
  SCENE("chars-for-ints") MPI_Bcast(x, 16, MPI_CHAR, 0, W);            /* chars-for-ints */
  SCENE("same-signature") MPI_Sendrecv(x, 2, committed(pair), next, 0, y, 5, MPI_INT, before, 0, W, IGNORE);
  SCENE("inner-struct") {
    struct {
      struct Particle particle;
      int more[3];
    } bodies[4] = {0};
    MPI_Datatype spaced;
    MPI_Type_create_resized(particle_type(offsetof(struct Particle, place)), 0, sizeof *bodies, &spaced);
    MPI_Bcast(&bodies[0].particle, 4, committed(spaced), 0, W);
  }
  SCENE("bytes") {
    for (int at = 0; at < 16; at++) MPI_Bcast(x + at, sizeof(int), MPI_CHAR, 0, W);
    int position = 0;
    char packed[64];
    MPI_Bcast(x, sizeof x, MPI_CHAR, 0, W);
    MPI_Sendrecv(particles, sizeof particles, MPI_BYTE, next, 0, b, 16, MPI_DOUBLE, before, 0, W, IGNORE);
    MPI_Pack(x, 4, MPI_INT, packed, sizeof packed, &position, W);
    MPI_Sendrecv(packed, position, MPI_PACKED, next, 0, y, 4, MPI_INT, before, 0, W, IGNORE);
  }
  SCENE("second-part") {
    const MPI_Datatype type = particle_type(offsetof(struct Particle, place));
    MPI_Sendrecv(particles, 1, type, next, 0, x, 16, MPI_INT, before, 0, W, IGNORE); /* second-part */
  }
}

static void collectives(void) {
  const int last = rank == 3;
  SCENE("root") MPI_Reduce(x, y, 0, MPI_INT, MPI_SUM, last, W);                                     /* root */
  SCENE("operation") MPI_Allreduce(x, y, 1, MPI_INT, last ? MPI_MAX : MPI_SUM, W);                  /* operation */
  SCENE("count") MPI_Bcast(x, 4 + last, MPI_INT, 0, W);                                             /* count */
  SCENE("type") MPI_Bcast(last ? (void*)b : (void*)x, 2 - last, last ? MPI_DOUBLE : MPI_INT, 0, W); /* type */
  SCENE("counts") {
    const int counts[] = {1, 1, 1, 2}, places[] = {0, 1, 2, 3};
    MPI_Gatherv(x, 1, MPI_INT, y, counts, places, MPI_INT, 3, W); /* counts */
  }
  SCENE("order") {
    if (last) MPI_Barrier(W); /* order */
    MPI_Bcast(x, 1, MPI_INT, 0, W);
    if (!last) MPI_Barrier(W);
  }
  SCENE("halves") {
    MPI_Comm half;
    MPI_Comm_split(W, rank % 2, 0, &half);
    rank % 2 ? MPI_Barrier(half) : MPI_Bcast(x, 1, MPI_INT, 1, half);
  }
}

static void ends(void) {
  static char room[2 * (sizeof x + MPI_BSEND_OVERHEAD)];
  SCENE("unreceived") if (rank == 1) MPI_Isend(x, 1, MPI_INT, 2, 9, W, &r); /* unreceived */
  SCENE("unsent") if (rank == 1) MPI_Irecv(x, 1, MPI_INT, 2, 9, W, &r);     /* unsent */
  SCENE("freed-unsent") {
    MPI_Irecv(x, 1, MPI_INT, before, 9, W, &r); /* freed-unsent */
    MPI_Request_free(&r);
    MPI_Barrier(W);
  }
  SCENE("never-waited") for (int round = 0; round < 3; round++) {
    MPI_Isend(round % 2 ? x : y, 1, MPI_INT, next, 0, W, &r); /* never-waited */
    MPI_Recv(round % 2 ? y : x, 1, MPI_INT, before, 0, W, IGNORE);
  }
  SCENE("freed-and-cancelled") {
    MPI_Isend(x, 1, MPI_INT, next, 0, W, &r);
    MPI_Request_free(&r);
    MPI_Recv(y, 1, MPI_INT, before, 0, W, IGNORE);
    MPI_Irecv(y, 1, MPI_INT, before, 1, W, &r);
    MPI_Cancel(&r);
    MPI_Wait(&r, IGNORE);
  }
  SCENE("no-finalize") if (rank > 1) exit(0);
  if (strstr(scene, "ready")) {
    SCENE("ready") MPI_Irecv(y, 1, MPI_INT, before, 0, W, &other);
    MPI_Barrier(W);
    MPI_Irsend(x, 1, MPI_INT, next, 0, W, &r); /* not-ready */
    MPI_Barrier(W);
    SCENE("not-ready") MPI_Irecv(y, 1, MPI_INT, before, 0, W, &other);
    MPI_Waitall(2, (MPI_Request[]){r, other}, MPI_STATUSES_IGNORE);
  }
  if (strstr(scene, "-buffered")) {
    const int messages = strcmp(scene, "two-buffered") == 0 ? 2 : 3;
    MPI_Buffer_attach(room, sizeof room);
    for (int round = 0; round < 3; round++) {
      for (int at = 0; at < messages; at++) MPI_Bsend(x, 16, MPI_INT, next, 0, W); /* three-buffered */
      for (int at = 0; at < messages; at++) MPI_Recv(y, 16, MPI_INT, before, 0, W, IGNORE);
      MPI_Barrier(W);
    }
  }
}

static void windows(void) {
  MPI_Win window;
  if (!strstr(scene, "put")) return;
  MPI_Win_create(y, sizeof y, sizeof(int), MPI_INFO_NULL, W, &window);
  MPI_Win_fence(0, window);
  MPI_Put(x, 4, MPI_INT, next, 0, 4, MPI_INT, window); /* changed-put */
  SCENE("changed-put") x[0] = 1;
  if (strcmp(scene, "open-put") != 0) MPI_Win_fence(0, window);
  SCENE("put") x[0] = 1;
  MPI_Win_free(&window); /* open-put */
}

int main(int argc, char** argv) {
  scene = argv[1];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(W, &rank);
  next = (rank + 1) % 4;
  before = (rank + 3) % 4;
  buffers();
  memory();
  types();
  collectives();
  ends();
  windows();
  return MPI_Finalize();
}
