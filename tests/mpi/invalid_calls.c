/* Makes doubtful calls with MPI_ERRORS_RETURN, and prints for each whether it was refused. Run it on one rank. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define W MPI_COMM_WORLD
#define TRY(call) (printf("%s: %s\n", (call) == MPI_SUCCESS ? "taken" : "refused", #call), fflush(stdout))

static int x[64], y[64], n, one[] = {1, 1}, zero[] = {0, 0}, negative[] = {-1, -1};
static char text[2000];
static void* memory;
static MPI_Request request;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the signature */
static void leave_alone(void* in, void* in_out, int* count, MPI_Datatype* type) {
  (void)in, (void)in_out, (void)count, (void)type;
}

static void reductions(void) {
#define NAMED(handle) \
  { handle, #handle }
  const struct {
    MPI_Op op;
    const char* name;
  } ops[] = {NAMED(MPI_SUM),    NAMED(MPI_MAX),     NAMED(MPI_LAND), NAMED(MPI_BOR),
             NAMED(MPI_MAXLOC), NAMED(MPI_REPLACE), NAMED(MPI_NO_OP)};
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  const struct {
    MPI_Datatype type;
    const char* name;
  } types[] = {
      NAMED(MPI_INT),    NAMED(MPI_CHAR),  NAMED(MPI_BYTE),        NAMED(MPI_PACKED), NAMED(MPI_WCHAR),
      NAMED(MPI_C_BOOL), NAMED(MPI_FLOAT), NAMED(MPI_LONG_DOUBLE), NAMED(MPI_AINT),   NAMED(MPI_C_DOUBLE_COMPLEX),
      NAMED(MPI_2INT),   NAMED(pair)};
  for (size_t op = 0; op < sizeof ops / sizeof *ops; op++)
    for (size_t type = 0; type < sizeof types / sizeof *types; type++) {
      const int code = MPI_Allreduce(text, text + 64, 1, types[type].type, ops[op].op, W);
      printf("%s: %s of %s\n", code == MPI_SUCCESS ? "taken" : "refused", ops[op].name, types[type].name);
    }
  MPI_Op op = MPI_SUM;
  TRY(MPI_Op_free(&op));
  TRY(MPI_Op_create(NULL, 1, &op));
  TRY(MPI_Reduce(x, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, 0, W));
  TRY(MPI_Allreduce(x, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, W));
  TRY(MPI_Scan(x, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, W));
  TRY(MPI_Reduce_scatter(x, y, negative, MPI_INT, MPI_SUM, W));
  TRY(MPI_Reduce_scatter(x, y, NULL, MPI_INT, MPI_SUM, W));
}

static void collectives(void) {
  TRY(MPI_Bcast(MPI_IN_PLACE, 1, MPI_INT, 0, W));
  TRY(MPI_Gather(x, 1, MPI_INT, MPI_IN_PLACE, 1, MPI_INT, 0, W));
  TRY(MPI_Scatter(MPI_IN_PLACE, 1, MPI_INT, y, 1, MPI_INT, 0, W));
  TRY(MPI_Allgather(x, 1, MPI_INT, MPI_IN_PLACE, 1, MPI_INT, W));
  TRY(MPI_Alltoall(x, 1, MPI_INT, MPI_IN_PLACE, 1, MPI_INT, W));
  TRY(MPI_Gatherv(x, 1, MPI_INT, y, NULL, zero, MPI_INT, 0, W));
  TRY(MPI_Gatherv(x, 1, MPI_INT, y, one, NULL, MPI_INT, 0, W));
  TRY(MPI_Scatterv(x, negative, zero, MPI_INT, y, 1, MPI_INT, 0, W));
  TRY(MPI_Allgatherv(x, 1, MPI_INT, MPI_IN_PLACE, one, zero, MPI_INT, W));
  TRY(MPI_Neighbor_allgather(x, 1, MPI_INT, y, 1, MPI_INT, W));
}

static void messages(void) {
  MPI_Status status;
  TRY(MPI_Send(x, 1, MPI_INT, MPI_ANY_SOURCE, 0, W));
  TRY(MPI_Send(x, 1, MPI_INT, MPI_PROC_NULL, MPI_ANY_TAG, W));
  TRY(MPI_Iprobe(1, 0, W, &n, &status));
  TRY(MPI_Waitall(-1, &request, MPI_STATUSES_IGNORE));
  request = MPI_REQUEST_NULL;
  TRY(MPI_Request_free(&request));
  TRY(MPI_Cancel(&request));
  TRY(MPI_Start(&request));
  TRY(MPI_Waitany(1, &request, NULL, &status));
  TRY(MPI_Buffer_attach(NULL, 100));
  TRY(MPI_Buffer_attach(text, -1));
  MPI_Buffer_attach(text, sizeof text);
  TRY(MPI_Buffer_attach(y, sizeof y));
  MPI_Buffer_detach(&memory, &n);
  TRY(MPI_Buffer_detach(&memory, &n));
  TRY(MPI_Alloc_mem(-1, MPI_INFO_NULL, &memory));
}

static void datatypes(void) {
  MPI_Datatype type = MPI_INT;
  MPI_Aint offsets[2] = {0, 0};
  int position = 0;
  TRY(MPI_Type_free(&type));
  type = MPI_DATATYPE_NULL;
  TRY(MPI_Type_commit(&type));
  TRY(MPI_Type_size(MPI_DATATYPE_NULL, &n));
  TRY(MPI_Type_vector(0, -1, 1, MPI_INT, &type));
  TRY(MPI_Type_indexed(1, negative, zero, MPI_INT, &type));
  TRY(MPI_Type_create_indexed_block(0, -1, zero, MPI_INT, &type));
  TRY(MPI_Type_create_struct(1, one, offsets, &(MPI_Datatype){MPI_DATATYPE_NULL}, &type));
  TRY(MPI_Type_create_subarray(1, one, one, one, MPI_ORDER_C, MPI_INT, &type));
  TRY(MPI_Type_create_subarray(1, one, zero, zero, MPI_ORDER_C, MPI_INT, &type));
  TRY(MPI_Type_create_subarray(1, one, one, zero, 77, MPI_INT, &type));
  TRY(MPI_Type_get_contents(MPI_INT, 1, 1, 1, x, offsets, &type));
  MPI_Type_vector(1, 1, 1, MPI_INT, &type);
  TRY(MPI_Type_get_contents(type, 1, 1, 1, x, offsets, &type));
  TRY(MPI_Pack(x, 1, type, text, 100, &position, W));
  TRY(MPI_Pack(x, 2, MPI_INT, text, 4, &position, W));
  TRY(MPI_Pack(x, 1, MPI_INT, text, 100, &position, MPI_COMM_NULL));
  TRY(MPI_Unpack(text, 100, &position, x, 1, MPI_INT, MPI_COMM_NULL));
  TRY(MPI_Pack_size(1, MPI_INT, MPI_COMM_NULL, &n));
  TRY(MPI_Status_set_elements(&(MPI_Status){0}, MPI_INT, -1));
}

static void communicators(void) {
  MPI_Comm comm = W, grid;
  MPI_Group world, group;
  MPI_Comm_group(W, &world);
  TRY(MPI_Comm_free(&comm));
  TRY(MPI_Comm_split(W, -7, 0, &comm));
  TRY(MPI_Comm_split_type(W, 77, 0, MPI_INFO_NULL, &comm));
  TRY(MPI_Comm_create(W, MPI_GROUP_NULL, &comm));
  TRY(MPI_Comm_create_group(W, world, -7, &comm));
  TRY(MPI_Comm_set_errhandler(W, MPI_ERRHANDLER_NULL));
  TRY(MPI_Comm_get_attr(W, MPI_KEYVAL_INVALID, &memory, &n));
  TRY(MPI_Comm_set_attr(W, MPI_TAG_UB, x));
  TRY(MPI_Comm_delete_attr(W, MPI_TAG_UB));
  TRY(MPI_Comm_free_keyval(&(int){MPI_TAG_UB}));
  TRY(MPI_Group_incl(world, 1, one, &group));
  TRY(MPI_Group_excl(world, 2, zero, &group));
  TRY(MPI_Group_range_incl(world, 1, (int[][3]){{0, 0, 0}}, &group));
  TRY(MPI_Group_range_incl(world, 1, (int[][3]){{1, 0, 1}}, &group));
  TRY(MPI_Dims_create(6, 2, (int[]){4, 0}));
  TRY(MPI_Dims_create(0, 2, (int[]){0, 0}));
  TRY(MPI_Cart_create(W, 1, (int[]){2}, one, 0, &comm));
  TRY(MPI_Cart_create(W, -1, one, one, 0, &comm));
  TRY(MPI_Cart_shift(W, 0, 1, x, y));
  MPI_Cart_create(W, 2, one, zero, 0, &grid);
  TRY(MPI_Cart_rank(grid, one, &n));
  TRY(MPI_Cart_coords(grid, 1, 2, y));
  TRY(MPI_Cart_coords(grid, 0, -1, y));
  TRY(MPI_Cart_coords(grid, 0, 1, y));
  TRY(MPI_Cart_get(grid, -1, x, y, y + 2));
  TRY(MPI_Cart_shift(grid, -1, 1, x, y));
  TRY(MPI_Graphdims_get(grid, x, y));
  TRY(MPI_Graph_create(W, 2, one, zero, 0, &comm));
  TRY(MPI_Dist_graph_create_adjacent(W, 1, one, one, 0, zero, one, MPI_INFO_NULL, 0, &comm));
  TRY(MPI_Dist_graph_create_adjacent(W, 1, zero, negative, 1, zero, negative, MPI_INFO_NULL, 0, &comm));
  TRY(MPI_Dist_graph_create(W, 1, one, one, zero, one, MPI_INFO_NULL, 0, &comm));
  TRY(MPI_Dist_graph_create(W, 1, zero, negative, zero, one, MPI_INFO_NULL, 0, &comm));
}

static void environment(void) {
  MPI_Info info;
  MPI_Info_create(&info);
  memset(text, 'a', sizeof text - 1);
  TRY(MPI_Info_set(info, "", "a"));
  TRY(MPI_Info_set(info, text, "a"));
  TRY(MPI_Info_set(info, "a", ""));
  TRY(MPI_Info_set(info, "a", text));
  TRY(MPI_Info_get(info, "b", -1, text, &n));
  TRY(MPI_Info_delete(info, "b"));
  TRY(MPI_Info_get_nthkey(info, 5, text));
  TRY(MPI_Error_string(-1, text, &n));
  TRY(MPI_Error_class(1 << 30, &n));
  TRY(MPI_Add_error_code(-1, &n));
  TRY(MPI_Add_error_string(MPI_ERR_ARG, text + 1990));
}

static void windows(void) {
  MPI_Win win;
  TRY(MPI_Win_allocate(-1, 4, MPI_INFO_NULL, W, &memory, &win));
  TRY(MPI_Win_allocate(64, 0, MPI_INFO_NULL, W, &memory, &win));
  MPI_Win_allocate(64, 4, MPI_INFO_NULL, W, &memory, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  TRY(MPI_Win_fence(1 << 20, win));
  TRY(MPI_Win_lock(77, 0, 0, win));
  TRY(MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win));
  TRY(MPI_Win_lock(MPI_LOCK_SHARED, 0, MPI_MODE_NOPUT, win));
  TRY(MPI_Win_lock_all(MPI_MODE_NOPUT, win));
  TRY(MPI_Win_post(MPI_GROUP_EMPTY, MPI_MODE_NOPRECEDE, win));
  TRY(MPI_Win_start(MPI_GROUP_EMPTY, MPI_MODE_NOPUT, win));
  TRY(MPI_Win_unlock(0, win));
  TRY(MPI_Win_complete(win));
  TRY(MPI_Win_wait(win));
  TRY(MPI_Win_flush(0, win));
  TRY(MPI_Win_flush_all(win));
  TRY(MPI_Win_attach(win, x, sizeof x));
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
  TRY(MPI_Win_fence(0, win));
  TRY(MPI_Put(x, 1, MPI_INT, 0, -1, 1, MPI_INT, win));
  TRY(MPI_Accumulate(x, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_NO_OP, win));
  MPI_Op own;
  MPI_Op_create(leave_alone, 1, &own);
  TRY(MPI_Accumulate(x, 1, MPI_INT, 0, 0, 1, MPI_INT, own, win));
  MPI_Win_unlock(0, win);
  MPI_Win_free(&win);
}

static void files(void) {
  MPI_File file;
  TRY(MPI_File_open(W, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
  TRY(MPI_File_open(W, "a", MPI_MODE_CREATE, MPI_INFO_NULL, &file));
  TRY(MPI_File_open(W, "b", MPI_MODE_CREATE | MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
  TRY(MPI_File_open(W, "c", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_WRONLY, MPI_INFO_NULL, &file));
  TRY(MPI_File_open(W, "d", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_SEQUENTIAL, MPI_INFO_NULL, &file));
  MPI_File_open(W, "e", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  TRY(MPI_File_read(file, x, 1, MPI_INT, MPI_STATUS_IGNORE));
  TRY(MPI_File_seek(file, -1, MPI_SEEK_SET));
  TRY(MPI_File_seek(file, 0, 77));
  TRY(MPI_File_set_size(file, -1));
  TRY(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "foreign", MPI_INFO_NULL));
  MPI_File_close(&file);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(W, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  reductions();
  collectives();
  messages();
  datatypes();
  communicators();
  environment();
  windows();
  files();
  return MPI_Finalize();
}
