/* One BLAS product on all cores. The argument is the order. */
#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char** words) {
  const int order = atoi(words[count - 1]);
  const size_t area = (size_t)order * order;
  double* inputs = malloc(3 * area * sizeof(double));
  double* product = inputs + 2 * area;
  for (size_t at = 0; at < 2 * area; ++at) inputs[at] = (double)(at & 15);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, order, order, order, 1, inputs, order, inputs + area, order, 0,
              product, order);
  return printf("%g\n", product[0]) < 0;
}
