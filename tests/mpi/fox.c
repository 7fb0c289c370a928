#include "grid.h"

int main(int count, char** words) {
  make_grid(&count, &words);
  double *a = new_block(a_at), *b = new_block(b_at), *c = new_block(NULL), *pivot = new_block(NULL);
  for (step = 0; step < q; ++step) {
    const int root = (place[0] + step) % q;
    if (place[1] == root) memcpy(pivot, a, m * m * sizeof(double));
    MPI_Bcast(pivot, m * m, MPI_DOUBLE, root, row);
    multiply_add(pivot, b, c);
    if (step < q - 1) shift(b, column, -1);
  }
  return finish(c);
}
