/* The seed for the readers of executables: small, with an import, a constructor and an inlined call. */
int MPI_Barrier(int communicator);

static inline int barrier(void) { return MPI_Barrier(0) + 1; }

__attribute__((constructor)) static void start(void) { barrier(); }

int main(void) { return barrier() + barrier(); }
