/* `library SCENE`: what is timed, measured or refused in test_mpi_library.py. */
#include <assert.h>
#include <err.h>
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <unistd.h>

#define SCENE(name) if (strcmp(words[1], name) == 0)

static MPI_Comm world = MPI_COMM_WORLD, alone = MPI_COMM_SELF;
static MPI_Info settings = MPI_INFO_ENV;
static int rank;

static void print_constants(void) {
  int all, one, hints;
  MPI_Comm_size(world, &all);
  MPI_Comm_size(alone, &one);
  MPI_Allreduce(MPI_IN_PLACE, &rank, 1, MPI_INT, MPI_SUM, alone);
  printf("rank %d of %d and of %d, %d\n", rank, all, one, MPI_Info_get_nkeys(settings, &hints) == MPI_SUCCESS);
}

/* Rank 1 takes the message after a second. */
static void detach(void) {
  static double data[100], room[200];
  void* given;
  int size;
  if (rank == 1) sleep(1), MPI_Recv(data, 100, MPI_DOUBLE, 0, 0, world, MPI_STATUS_IGNORE);
  if (rank == 1) return;
  MPI_Buffer_attach(room, sizeof room);
  MPI_Bsend(data, 100, MPI_DOUBLE, 1, 0, world);
  printf("%.9f ", MPI_Wtime());
  MPI_Buffer_detach(&given, &size);
  printf("%.9f\n", MPI_Wtime());
}

/* Rank 1 raises a flag in rank 0's window after a millisecond, and rank 0 waits for it in the way that is named. */
static void wait_for_flag(const char* way) {
  volatile int* flag;
  int seen = 0, one = 1;
  MPI_Win window;
  MPI_Request request;
  MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, world, (void*)&flag, &window);
  MPI_Win_lock_all(0, window);
  if (rank == 1) usleep(1000), MPI_Put(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
  if (rank == 0 && strcmp(way, "spin") == 0)
    for (; !*flag; ++seen) continue; /* spin */
  while (rank == 0 && !seen) {
    if (strcmp(way, "get") == 0) MPI_Get(&seen, 1, MPI_INT, 0, 0, 1, MPI_INT, window), MPI_Win_flush(0, window);
    if (strcmp(way, "request") == 0)
      MPI_Rget(&seen, 1, MPI_INT, 0, 0, 1, MPI_INT, window, &request), MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (strcmp(way, "fetch") == 0)
      MPI_Fetch_and_op(&one, &seen, MPI_INT, 0, 0, MPI_NO_OP, window), MPI_Win_flush_local(0, window);
    if (strcmp(way, "yield") == 0) sched_yield(), seen = *flag;
  }
  if (rank == 0) printf("%.9f\n", MPI_Wtime());
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

/* More updates of its own window than a waiting loop gets for free. */
static void tally(void) {
  int sum = 0, one = 1;
  MPI_Win window;
  MPI_Win_create(&sum, sizeof sum, sizeof sum, MPI_INFO_NULL, world, &window);
  const double start = MPI_Wtime();
  MPI_Win_lock_all(0, window);
  for (int turn = 0; rank == 0 && turn < 1001000; ++turn)
    MPI_Accumulate(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, window);
  MPI_Win_unlock_all(window);
  if (rank == 0) printf("%d in %g\n", sum, MPI_Wtime() - start);
  MPI_Win_free(&window);
}

static void print_usage(void) {
  struct rusage usage;
  struct tms spent;
  usleep(2500000);
  getrusage(RUSAGE_SELF, &usage);
  const double ticks = (double)sysconf(_SC_CLK_TCK), elapsed = (double)times(&spent) / ticks;
  printf("%ld.%06ld %g %g\n", usage.ru_utime.tv_sec, usage.ru_utime.tv_usec, elapsed, (double)spent.tms_utime / ticks);
}

/* Memory that was used before must be zeroed too. Prints the megabytes that the process then has. */
static void allocate_zeros(void) {
  enum { used_bytes = 3000001, spare_bytes = 1 << 28 };
  char* volatile memory = memset(malloc(used_bytes), 1, used_bytes);
  free(memory);
  memory = calloc(used_bytes, 1);
  assert(memchr(memory, 1, used_bytes) == NULL);
  memory = calloc(spare_bytes, 1);
  MPI_Barrier(world);
  long pages = 0;
  if (fscanf(fopen("/proc/self/statm", "r"), "%*s %ld", &pages) == 1 && rank == 0)
    printf("%ld\n", pages * getpagesize() >> 20);
}

static void send_pairs(void) {
  static struct {
    double value;
    int index;
  } pairs[100];
  if (rank == 0) MPI_Send(pairs, 100, MPI_DOUBLE_INT, 1, 0, world);
  if (rank == 1) MPI_Recv(pairs, 100, MPI_DOUBLE_INT, 0, 0, world, MPI_STATUS_IGNORE);
}

int main(int count, char** words) {
  MPI_Init(&count, &words);
  MPI_Comm_rank(world, &rank);
  SCENE("constants") print_constants();
  SCENE("detach") detach();
  SCENE("flag") wait_for_flag(words[2]);
  SCENE("tally") tally();
  SCENE("usage") print_usage();
  SCENE("calloc") allocate_zeros();
  SCENE("pairs") send_pairs();
  SCENE("errx") errx(3, "rank %d gives up", rank);
  return MPI_Finalize();
}
