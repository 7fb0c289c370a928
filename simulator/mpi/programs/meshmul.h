/* For MPI programs that run under `meshmul mpi`. Under a real MPI it does nothing. */
#ifndef MESHMUL_H
#define MESHMUL_H

#include <mpi.h>

/* Declares that this rank has just done so many flops. A multiply-add is two. */
static inline void meshmul_flops(double flops) {
#ifdef SMPI_H
  smpi_execute_flops(flops);
#else
  (void)flops;
#endif
}

#endif
