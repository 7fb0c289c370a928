#pragma once

#ifdef MESHMUL_REAL_MPI
#include <mpi.h>
#else
#include <smpi/smpi.h>
#endif
