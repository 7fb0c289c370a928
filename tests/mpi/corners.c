/* The less travelled parts of MPI, each against what the standard says. It prints what fails. It needs four ranks. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define EXPECT(claim) ((claim) ? 0 : (++failures, printf("rank %d, line %d: not %s\n", rank, __LINE__, #claim)))

static int rank, next, previous, failures;

static void grids(void) {
  for (int side = 1; side <= 32; ++side) {
    int square[2] = {0, 0}, cube[3] = {0, 0, 0};
    MPI_Dims_create(side * side, 2, square);
    MPI_Dims_create(side * side * side, 3, cube);
    EXPECT(square[0] == side && square[1] == side && cube[0] == side && cube[2] == side);
  }
  int sides[2] = {2, 2}, wraps[2] = {1, 0}, kind, from, to, sent[4], got[4] = {-1, -1, -1, -1};
  MPI_Comm grid, copy;
  MPI_Cart_create(WORLD, 2, sides, wraps, 0, &grid);
  MPI_Comm_dup(grid, &copy);
  MPI_Comm_free(&grid);
  MPI_Topo_test(copy, &kind);
  MPI_Cart_shift(copy, 0, -3, &from, &to);
  EXPECT(kind == MPI_CART && to == (rank ^ 2));
  for (int at = 0; at < 4; ++at) sent[at] = 10 * rank + at;
  MPI_Neighbor_alltoall(sent, 1, MPI_INT, got, 1, MPI_INT, copy);
  EXPECT(got[0] == 10 * (rank ^ 2) + 1 && got[1] == 10 * (rank ^ 2));
  EXPECT(rank % 2 ? got[2] == 10 * (rank - 1) + 3 && got[3] == -1 : got[2] == -1 && got[3] == 10 * (rank + 1) + 2);

  int one = 1;
  MPI_Dist_graph_create(WORLD, 1, &rank, &one, &next, &one, MPI_INFO_NULL, 0, &grid);
  MPI_Neighbor_allgather(&rank, 1, MPI_INT, got, 1, MPI_INT, grid);
  EXPECT(got[0] == previous);
  int ends[4] = {3, 4, 5, 6}, edges[6] = {1, 2, 3, 0, 0, 0};
  MPI_Graph_create(WORLD, 4, ends, edges, 0, &grid);
  MPI_Neighbor_allgather(&next, 1, MPI_INT, got, 1, MPI_INT, grid);
  EXPECT(rank == 0 ? got[0] == 2 && got[2] == 0 : got[0] == 1);
}

static void padded_structs(void) {
  struct Entry {
    double value;
    int index;
  } entries[3], least;
  int lengths[2] = {1, 1}, size;
  MPI_Aint offsets[2] = {offsetof(struct Entry, value), offsetof(struct Entry, index)};
  MPI_Datatype members[2] = {MPI_DOUBLE, MPI_INT}, type;
  MPI_Type_create_struct(2, lengths, offsets, members, &type);
  MPI_Type_commit(&type);
  for (int at = 0; at < 3; ++at) entries[at] = (struct Entry){rank + at / 4.0, rank + at};
  MPI_Allreduce(entries, &least, 1, MPI_DOUBLE_INT, MPI_MINLOC, WORLD);
  MPI_Bcast(entries, 3, type, 1, WORLD);
  MPI_Type_size(MPI_DOUBLE_INT, &size);
  EXPECT(entries[2].value == 1.5 && entries[2].index == 3 && least.index == 0 && size == 12);

  MPI_Get_address(&entries[0].value, &offsets[0]);
  MPI_Get_address(&size, &offsets[1]);
  MPI_Type_create_struct(2, lengths, offsets, members, &type);
  MPI_Type_commit(&type);
  size = rank;
  MPI_Bcast(MPI_BOTTOM, 1, type, 3, WORLD);
  EXPECT(size == 3);
}

static void requests(void) {
  int got = -1, flag, index;
  MPI_Request pair[2];
  MPI_Status status;
  MPI_Message message;
  MPI_Isend(&rank, 1, MPI_INT, next, 0, WORLD, pair);
  MPI_Request_free(pair);
  MPI_Mprobe(MPI_ANY_SOURCE, 0, WORLD, &message, &status);
  MPI_Mrecv(&got, 1, MPI_INT, &message, &status);
  EXPECT(got == previous && status.MPI_SOURCE == previous);

  MPI_Recv_init(&got, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &pair[0]);
  MPI_Irecv(&got, 1, MPI_INT, previous, 99, WORLD, &pair[1]);
  MPI_Start(pair);
  MPI_Waitany(2, pair, &index, &status);
  EXPECT(index == 0 && status.MPI_SOURCE == MPI_PROC_NULL && pair[0] != MPI_REQUEST_NULL);
  MPI_Cancel(&pair[1]);
  MPI_Wait(&pair[1], &status);
  MPI_Test_cancelled(&status, &flag);
  MPI_Waitany(2, pair, &index, &status);
  EXPECT(flag && index == MPI_UNDEFINED);

  int sum = 0, first = rank;
  MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD, &pair[0]);
  MPI_Ibcast(&first, 1, MPI_INT, 2, WORLD, &pair[1]);
  MPI_Wait(&pair[rank % 2], MPI_STATUS_IGNORE);
  MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
  EXPECT(sum == 6 && first == 2);
}

static void returned_errors(void) {
  int four[4] = {0}, two[4], kind;
  MPI_Comm lenient;
  MPI_Comm_dup(WORLD, &lenient);
  MPI_Comm_set_errhandler(lenient, MPI_ERRORS_RETURN);
  MPI_Error_class(MPI_Send(four, 1, MPI_INT, 9, 0, lenient), &kind);
  EXPECT(kind == MPI_ERR_RANK);
  MPI_Error_class(MPI_Sendrecv(four, 4, MPI_INT, next, 0, two, 2, MPI_INT, previous, 0, lenient, MPI_STATUS_IGNORE),
                  &kind);
  EXPECT(kind == MPI_ERR_TRUNCATE);
}

static int count_deletion(MPI_Comm comm, int key, void* value, void* extra) {
  (void)comm, (void)key, (void)extra;
  return ++*(int*)value, MPI_SUCCESS;
}

static void attributes(void) {
  int key, deletions = 0, found, *value;
  MPI_Comm first, second;
  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, count_deletion, &key, NULL);
  MPI_Comm_dup(WORLD, &first);
  MPI_Comm_set_attr(first, key, &deletions);
  MPI_Comm_dup(first, &second);
  MPI_Comm_get_attr(second, key, &value, &found);
  MPI_Comm_free(&first);
  MPI_Comm_free(&second);
  EXPECT(found && value == &deletions && deletions == 2);
}

static void windows(void) {
  int *cells, got = -1, one = 1, ticket, tickets, found, *flavour;
  MPI_Win window;
  MPI_Group all, before, after;
  MPI_Win_allocate(3 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &cells, &window);
  MPI_Win_get_attr(window, MPI_WIN_CREATE_FLAVOR, &flavour, &found);
  cells[0] = cells[1] = cells[2] = 0;
  MPI_Win_fence(0, window);
  MPI_Put(&rank, 1, MPI_INT, next, 0, 1, MPI_INT, window);
  MPI_Accumulate(&rank, 1, MPI_INT, 0, 1, 1, MPI_INT, MPI_SUM, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  EXPECT(found && *flavour == MPI_WIN_FLAVOR_ALLOCATE && cells[0] == previous && cells[1] == (rank == 0 ? 6 : 0));

  MPI_Comm_group(WORLD, &all);
  MPI_Group_incl(all, 1, &previous, &before);
  MPI_Group_incl(all, 1, &next, &after);
  MPI_Win_post(before, 0, window);
  MPI_Win_start(after, 0, window);
  MPI_Get(&got, 1, MPI_INT, next, 0, 1, MPI_INT, window);
  MPI_Win_complete(window);
  MPI_Win_wait(window);
  EXPECT(got == rank);

  MPI_Barrier(WORLD);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
  MPI_Fetch_and_op(&one, &ticket, MPI_INT, 1, 2, MPI_SUM, window);
  MPI_Win_unlock(1, window);
  ticket = 1 << ticket;
  MPI_Allreduce(&ticket, &tickets, 1, MPI_INT, MPI_BOR, WORLD);
  EXPECT(tickets == 15);
  MPI_Win_free(&window);
}

/* Each rank writes its 2x2 block of a 4x4 matrix, and all read the whole. */
static void files(void) {
  int sides[2] = {4, 4}, kinds[2] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_BLOCK}, blocks[2] = {2, 2}, grid[2] = {2, 2};
  int own[4], whole[20], count;
  MPI_Datatype block;
  MPI_File file;
  MPI_Status status;
  EXPECT(MPI_File_open(WORLD, "absent/file", MPI_MODE_RDONLY, MPI_INFO_NULL, &file) != MPI_SUCCESS);
  MPI_Type_create_darray(4, rank, 2, sides, kinds, blocks, grid, MPI_ORDER_C, MPI_INT, &block);
  MPI_Type_commit(&block);
  for (int at = 0; at < 4; ++at) own[at] = 4 * (rank / 2 * 2 + at / 2) + rank % 2 * 2 + at % 2;
  MPI_File_open(WORLD, "matrix.bin", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 0, MPI_INT, block, "native", MPI_INFO_NULL);
  MPI_File_write_all(file, own, 4, MPI_INT, &status);
  MPI_File_close(&file);
  MPI_File_open(WORLD, "matrix.bin", MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_read_at(file, 0, whole, 20, MPI_INT, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  EXPECT(count == 16);
  for (int at = 0; at < 16; ++at) EXPECT(whole[at] == at);
  MPI_File_close(&file);
}

/* A pair is its two members, whatever padding lies between or after them. */
static void pairs(void) {
  struct {
    short value;
    int index;
  } located[3] = {{1, 2}, {3, 4}, {(short)(5 + rank % 2), rank}};
  struct {
    int index;
    short value;
  } turned[3];
  int lengths[2] = {1, 1}, count;
  MPI_Aint offsets[2] = {sizeof(int), 0}, lower, extent;
  MPI_Datatype members[2] = {MPI_SHORT, MPI_INT}, type;
  MPI_Status status;
  MPI_Type_create_struct(2, lengths, offsets, members, &type);
  MPI_Type_commit(&type);
  MPI_Allreduce(MPI_IN_PLACE, located, 3, MPI_SHORT_INT, MPI_MAXLOC, WORLD);
  MPI_Sendrecv(located, 3, MPI_SHORT_INT, next, 0, turned, 3, type, previous, 0, WORLD, &status);
  EXPECT(turned[1].value == 3 && turned[1].index == 4 && turned[2].value == 6 && turned[2].index == 1);
  MPI_Get_count(&status, MPI_SHORT_INT, &count);
  MPI_Type_get_true_extent(MPI_DOUBLE_INT, &lower, &extent);
  EXPECT(count == 3 && extent == 12);

  MPI_Status_set_elements(&status, type, 4);
  MPI_Get_count(&status, type, &count);
  EXPECT(count == 2);
  MPI_Status_set_elements(&status, type, 5);
  MPI_Get_elements(&status, type, &count);
  EXPECT(count == 5);
}

static void statuses(void) {
  MPI_Status status = {.MPI_ERROR = -7};
  MPI_Request request;
  MPI_Count count;
  int got, is_cancelled;
  MPI_Irecv(&got, 1, MPI_INT, previous, 0, WORLD, &request);
  MPI_Send(&rank, 1, MPI_INT, next, 0, WORLD);
  MPI_Wait(&request, &status);
  EXPECT(status.MPI_ERROR == -7 && status.MPI_SOURCE == previous);
  MPI_Status_set_elements_x(&status, MPI_INT, 3LL << 32 | 5);
  MPI_Test_cancelled(&status, &is_cancelled);
  MPI_Status_set_cancelled(&status, 1);
  MPI_Get_elements_x(&status, MPI_INT, &count);
  EXPECT(count == (3LL << 32 | 5) && !is_cancelled);
}

static int delete_at_second_try(MPI_Comm comm, int key, void* value, void* tries) {
  (void)comm, (void)key, (void)value;
  return ++*(int*)tries == 1 ? MPI_ERR_OTHER : MPI_SUCCESS;
}

/* Only rank 2 has an edge to give. */
static void graph_with_attribute(void) {
  int to = 3, degree = 1, weight = 9, in, out, is_weighted, key, tries = 0, found;
  void* value;
  MPI_Comm graph;
  MPI_Dist_graph_create(WORLD, rank == 2, &rank, &degree, &to, rank == 2 ? &weight : NULL, MPI_INFO_NULL, 0, &graph);
  MPI_Dist_graph_neighbors_count(graph, &in, &out, &is_weighted);
  EXPECT(is_weighted && in == (rank == 3) && out == (rank == 2));
  MPI_Comm_set_errhandler(graph, MPI_ERRORS_RETURN);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, delete_at_second_try, &key, &tries);
  MPI_Comm_set_attr(graph, key, &weight);
  EXPECT(MPI_Comm_delete_attr(graph, key) != MPI_SUCCESS);
  MPI_Comm_get_attr(graph, key, &value, &found);
  MPI_Comm_free(&graph);
  EXPECT(found && tries == 2);
}

static void library_state(void) {
  char list[] = "1,2,3", *words[] = {"corners", "-n", "7", "-v", NULL};
  int sum = 0, letters = 0;
  for (char* word = strtok(list, ","); word; word = strtok(NULL, ",")) sum += atoi(word), MPI_Barrier(WORLD);
  for (int letter; (letter = getopt(4, words, "n:v")) != -1; letters += letter == 'n' ? atoi(optarg) : 1)
    MPI_Barrier(WORLD);
  char* line = strdup("from the C library");
  free(realloc(line, 100));
  EXPECT(sum == 6 && letters == 8 && optind == 4);
}

int main(int count, char** words) {
  MPI_Init(&count, &words);
  MPI_Comm_rank(WORLD, &rank);
  next = (rank + 1) % 4, previous = (rank + 3) % 4;
  grids(), padded_structs(), requests(), returned_errors(), attributes(), windows(), files(), library_state();
  pairs(), statuses(), graph_with_attribute();
  if (rank == 0) puts("done");
  MPI_Finalize();
  return failures > 0;
}
