/* The MPI that homework uses, each part against what the standard says. Any number of ranks up to 32 will do. */
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

enum { most = 32 };
int rank, size, failures;

#define EXPECT(claim) ((claim) ? 0 : (++failures, printf("rank %d, line %d: not %s\n", rank, __LINE__, #claim)))

static void cartesian(void) {
  int sides[3] = {0, 0, 0}, wraps[3] = {1, 0, 1}, kept[3] = {1, 0, 1}, none[3] = {0, 0, 0}, place[3], within[2];
  int axes, plane_size, plane_rank, from, to;
  MPI_Comm cube, plane, alone;
  MPI_Dims_create(size, 3, sides);
  MPI_Cart_create(MPI_COMM_WORLD, 3, sides, wraps, 0, &cube);
  MPI_Cart_coords(cube, rank, 3, place);
  MPI_Cart_sub(cube, kept, &plane);
  MPI_Cartdim_get(plane, &axes);
  MPI_Comm_size(plane, &plane_size);
  MPI_Comm_rank(plane, &plane_rank);
  MPI_Cart_coords(plane, plane_rank, 2, within);
  EXPECT(axes == 2 && plane_size == sides[0] * sides[2] && within[0] == place[0] && within[1] == place[2]);
  MPI_Cart_shift(plane, 0, 1, &from, &to);
  EXPECT(to == (plane_rank + sides[2]) % plane_size);
  MPI_Cart_sub(cube, none, &alone);
  MPI_Comm_size(alone, &plane_size);
  EXPECT(plane_size == 1);

  int value = rank + 1;
  MPI_Status status;
  MPI_Cart_shift(cube, 1, 1, &from, &to);
  MPI_Sendrecv_replace(&value, 1, MPI_INT, to, 3, from, 3, cube, &status);
  EXPECT(value == (place[1] == 0 ? rank : from) + 1 && status.MPI_SOURCE == from);
  MPI_Comm_free(&alone);
  MPI_Comm_free(&plane);
  MPI_Comm_free(&cube);
}

/* Rank r gets columns 2r and 2r+1 of a matrix with three rows. */
static void blocks_of_columns(MPI_Datatype strip, int root) {
  double matrix[3 * 2 * most], back[3 * 2 * most] = {0}, all[3 * 2 * most] = {0}, mine[6], again[6];
  int ones[most], offsets[most];
  MPI_Datatype block;
  MPI_Type_create_resized(strip, 0, 2 * sizeof(double), &block);
  MPI_Type_commit(&block);
  for (int at = 0; at < 6 * size; ++at) matrix[at] = at;
  for (int at = 0; at < size; ++at) ones[at] = 1, offsets[at] = at;

  MPI_Scatter(rank == root ? matrix : NULL, 1, rank == root ? block : MPI_DATATYPE_NULL, mine, 6, MPI_DOUBLE, root,
              MPI_COMM_WORLD);
  MPI_Scatterv(matrix, ones, offsets, block, again, 6, MPI_DOUBLE, root, MPI_COMM_WORLD);
  for (int at = 0; at < 6; ++at) EXPECT(mine[at] == at / 2 * 2 * size + 2 * rank + at % 2 && again[at] == mine[at]);
  MPI_Gather(mine, 6, MPI_DOUBLE, back, 1, block, root, MPI_COMM_WORLD);
  MPI_Gatherv(mine, 6, MPI_DOUBLE, all, ones, offsets, block, root, MPI_COMM_WORLD);
  for (int at = 0; rank == root && at < 6 * size; ++at) EXPECT(back[at] == at && all[at] == at);
  MPI_Allgather(mine, 6, MPI_DOUBLE, back, 1, block, MPI_COMM_WORLD);
  MPI_Allgatherv(mine, 6, MPI_DOUBLE, all, ones, offsets, block, MPI_COMM_WORLD);
  for (int at = 0; at < 6 * size; ++at) EXPECT(back[at] == at && all[at] == at);
  MPI_Type_free(&block);
  MPI_Type_free(&strip);
}

/* The 2×2 block at (1,1) of a 4×4 matrix goes round the ring, and the rest stays. */
static void inner_block(void) {
  int whole[2] = {4, 4}, part[2] = {2, 2}, corner[2] = {1, 1}, matrix[16];
  const int from = (rank + size - 1) % size;
  MPI_Datatype inner;
  MPI_Type_create_subarray(2, whole, part, corner, MPI_ORDER_C, MPI_INT, &inner);
  MPI_Type_commit(&inner);
  for (int at = 0; at < 16; ++at) matrix[at] = 100 * rank + at;
  MPI_Sendrecv_replace(matrix, 1, inner, (rank + 1) % size, 0, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int at = 0; at < 16; ++at)
    EXPECT(matrix[at] == 100 * (at == 5 || at == 6 || at == 9 || at == 10 ? from : rank) + at);
  MPI_Type_free(&inner);
}

static void derived_types(void) {
  int whole[2] = {3, 2 * size}, part[2] = {3, 2}, corner[2] = {0, 0};
  MPI_Datatype strip, pair_type;
  MPI_Type_vector(3, 2, 2 * size, MPI_DOUBLE, &strip);
  blocks_of_columns(strip, 0);
  MPI_Type_create_subarray(2, whole, part, corner, MPI_ORDER_C, MPI_DOUBLE, &strip);
  blocks_of_columns(strip, size - 1);
  inner_block();

  struct Pair {
    int index;
    double value;
  } pairs[2] = {{rank, 0.5}, {rank + 1, 1.5 + rank}};
  int lengths[2] = {1, 1};
  MPI_Aint offsets[2] = {offsetof(struct Pair, index), offsetof(struct Pair, value)};
  MPI_Datatype members[2] = {MPI_INT, MPI_DOUBLE};
  MPI_Type_create_struct(2, lengths, offsets, members, &pair_type);
  MPI_Type_commit(&pair_type);
  MPI_Bcast(pairs, 2, pair_type, 0, MPI_COMM_WORLD);
  EXPECT(pairs[0].index == 0 && pairs[1].index == 1 && pairs[1].value == 1.5);
  MPI_Type_free(&pair_type);
}

static void collectives(void) {
  const int root = size / 2, triangle = size * (size - 1) / 2;
  int sum = rank, value = rank, list[most], other[most], ones[most], offsets[most];
  MPI_Reduce(rank == root ? MPI_IN_PLACE : &value, &sum, 1, MPI_INT, MPI_SUM, root, MPI_COMM_WORLD);
  EXPECT(sum == (rank == root ? triangle : rank));
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  EXPECT(value == size - 1);
  MPI_Scan(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  EXPECT(sum == rank * (rank + 1) / 2);

  list[rank] = 7 * rank;
  MPI_Gather(rank == root ? MPI_IN_PLACE : &list[rank], 1, MPI_INT, list, 1, MPI_INT, root, MPI_COMM_WORLD);
  MPI_Scatter(list, 1, MPI_INT, rank == root ? MPI_IN_PLACE : &value, 1, MPI_INT, root, MPI_COMM_WORLD);
  EXPECT(rank == root ? list[size - 1] == 7 * (size - 1) : value == 7 * rank);
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, list, 1, MPI_INT, MPI_COMM_WORLD);
  for (int at = 0; at < size; ++at) EXPECT(list[at] == 7 * at);

  for (int at = 0; at < size; ++at) list[at] = 100 * rank + at, ones[at] = 1, offsets[at] = size - 1 - at;
  MPI_Alltoall(list, 1, MPI_INT, other, 1, MPI_INT, MPI_COMM_WORLD);
  for (int at = 0; at < size; ++at) EXPECT(other[at] == 100 * at + rank);
  MPI_Alltoallv(list, ones, offsets, MPI_INT, other, ones, offsets, MPI_INT, MPI_COMM_WORLD);
  for (int at = 0; at < size; ++at) EXPECT(other[offsets[at]] == 100 * at + offsets[rank]);
  MPI_Reduce_scatter(list, &sum, ones, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  EXPECT(sum == 100 * triangle + size * rank);
}

/* A receive for any message must take none of a collective's, nor one of another communicator. */
static void wildcards(void) {
  int got = -1, other = -1, list[most] = {0}, count, next = (rank + 1) % size, previous = (rank + size - 1) % size;
  MPI_Comm copy;
  MPI_Request request;
  MPI_Status status;
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  MPI_Scatter(list, 1, MPI_INT, &other, 1, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Sendrecv(&size, 1, MPI_INT, next, 9, &other, 1, MPI_INT, previous, 9, copy, MPI_STATUS_IGNORE);
  MPI_Send(&rank, 1, MPI_INT, next, 9, MPI_COMM_WORLD);
  MPI_Wait(&request, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  EXPECT(got == previous && other == size && status.MPI_SOURCE == previous && status.MPI_TAG == 9 && count == 1);
  MPI_Comm_free(&copy);
}

static void own_state(void) {
  static int visits;
  srand(5);
  const int first = rand(), second = rand();
  srand(5);
  ++visits;
  MPI_Barrier(MPI_COMM_WORLD);
  EXPECT(rand() == first);
  MPI_Barrier(MPI_COMM_WORLD);
  EXPECT(rand() == second && visits == 1);
}

int main(int count, char** words) {
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == size - 1) printf("first random number %d\n", rand());
  cartesian();
  derived_types();
  collectives();
  wildcards();
  own_state();
  MPI_Finalize();
  exit(failures > 0);
}
