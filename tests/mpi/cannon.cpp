// With a second argument, the two shifts of a step are posted together and overlap its product.

#include <array>
#include <vector>

#include "grid.h"

static void multiply_while_shifting(double* a, double* b, double* c) {
  std::vector<double> next_a(m * m), next_b(m * m);
  std::array<MPI_Request, 4> requests;
  MPI_Isend(a, m * m, MPI_DOUBLE, (place[1] + q - 1) % q, 0, row, requests.data());
  MPI_Isend(b, m * m, MPI_DOUBLE, (place[0] + q - 1) % q, 0, column, &requests[1]);
  MPI_Irecv(next_a.data(), m * m, MPI_DOUBLE, (place[1] + 1) % q, 0, row, &requests[2]);
  MPI_Irecv(next_b.data(), m * m, MPI_DOUBLE, (place[0] + 1) % q, 0, column, &requests[3]);
  multiply_add(a, b, c);
  MPI_Waitall(4, requests.data(), MPI_STATUSES_IGNORE);
  std::copy(next_a.begin(), next_a.end(), a);
  std::copy(next_b.begin(), next_b.end(), b);
}

int main(int count, char** words) {
  make_grid(&count, &words);
  double *a = new_block(a_at), *b = new_block(b_at), *c = new_block(nullptr);
  shift(a, row, -place[0]);
  shift(b, column, -place[1]);
  for (step = 0; step < q - 1; ++step) {
    if (count > 2) {
      multiply_while_shifting(a, b, c);
      continue;
    }
    multiply_add(a, b, c);
    shift(a, row, -1);
    shift(b, column, -1);
  }
  multiply_add(a, b, c);
  return finish(c);
}
