/* SMPI's header makes these a variable and two calls, where the standard allows them in initializers. */
#ifndef MESHMUL_HANDLES_H
#define MESHMUL_HANDLES_H

/* NOLINTBEGIN(performance-no-int-to-ptr) */
#define MESHMUL_COMM_WORLD ((MPI_Comm)0xfffff)
#define MESHMUL_COMM_SELF ((MPI_Comm)0xffffe)
#define MESHMUL_INFO_ENV ((MPI_Info)0xfffff)
/* NOLINTEND(performance-no-int-to-ptr) */

#endif
