/* SMPI's header, with what it gets wrong or leaves out mended. meshmul compiles programs with this one. */
#ifndef MESHMUL_MPI_H
#define MESHMUL_MPI_H
#pragma GCC system_header

/* From SimGrid 3.35 it puts the model checker's assert in place of the program's. */
#pragma push_macro("assert")
#include_next <mpi.h>
#undef assert
#pragma pop_macro("assert")

#include "meshmul_handles.h"
#undef MPI_COMM_WORLD
#undef MPI_COMM_SELF
#undef MPI_INFO_ENV
#define MPI_COMM_WORLD MESHMUL_COMM_WORLD
#define MPI_COMM_SELF MESHMUL_COMM_SELF
#define MPI_INFO_ENV MESHMUL_INFO_ENV

#ifdef __cplusplus
extern "C" {
#endif

/* There the default is 3, which is also the size of a block. */
#undef MPI_DISTRIBUTE_DFLT_DARG
#define MPI_DISTRIBUTE_DFLT_DARG (-1)
#define MPI_Type_create_darray meshmul_type_create_darray
int meshmul_type_create_darray(int size, int rank, int axes, const int* sizes, const int* distributions,
                               const int* blocks, const int* processes, int order, MPI_Datatype old,
                               MPI_Datatype* made);

#ifdef __cplusplus
}
#endif

/* These name variables that it does not declare. */
#undef MPI_CXX_FLOAT_COMPLEX
#undef MPI_CXX_DOUBLE_COMPLEX
#undef MPI_CXX_LONG_DOUBLE_COMPLEX
#define MPI_CXX_FLOAT_COMPLEX MPI_C_FLOAT_COMPLEX
#define MPI_CXX_DOUBLE_COMPLEX MPI_C_DOUBLE_COMPLEX
#define MPI_CXX_LONG_DOUBLE_COMPLEX MPI_C_LONG_DOUBLE_COMPLEX

/* A program may have a use of its own for this name. */
#undef SEED

#endif
