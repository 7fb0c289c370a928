/* For MPI programs that run under `meshmul mpi`. Under a real MPI these do nothing, unless meshmul records the run. */
#ifndef MESHMUL_H
#define MESHMUL_H

#include <mpi.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif
void meshmul_record_flops(double flops) __attribute__((weak));
void meshmul_record_phase(const char* name) __attribute__((weak));
void* meshmul_dummy_memory(size_t bytes) __attribute__((weak));
#ifdef __cplusplus
}
#endif

/* Declares that this rank has just done so many flops. A multiply-add is two. */
static inline __attribute__((always_inline)) void meshmul_flops(double flops) {
#ifdef SMPI_H
  smpi_execute_flops(flops);
#else
  if (meshmul_record_flops) meshmul_record_flops(flops);
#endif
}

/* A buffer whose contents do not matter. It takes no memory, and messages from or to it are timed and counted, but not
   copied or checked. Under a real MPI it is ordinary memory. Give it back with free. */
static inline __attribute__((always_inline)) void* meshmul_dummy_buffer(size_t bytes) {
  return meshmul_dummy_memory ? meshmul_dummy_memory(bytes) : calloc(bytes, 1);
}

/* What this rank does from here on belongs to the phase of this name. */
static inline __attribute__((always_inline)) void meshmul_phase(const char* name) {
  if (meshmul_record_phase) meshmul_record_phase(name);
}

/* Only what lies between these two is measured. They may be used more than once. */
static inline __attribute__((always_inline)) void meshmul_region_begin(void) { MPI_Pcontrol(1); }
static inline __attribute__((always_inline)) void meshmul_region_end(void) { MPI_Pcontrol(0); }

#endif
