/* The ways in which students write a product of m x m blocks, and what they write around it. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <cblas.h>
#include <complex.h>
#include <math.h>
#include <mpi.h>
#include <stdlib.h>

#include "tally.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define EACH(i) for (int i = 0; i < m; ++i)  // NOLINT(bugprone-macro-parentheses)
#define TRIPLE EACH(i) EACH(j) EACH(k)
#define AT(x, i, j) x[(i)*m + (j)]  // NOLINT(bugprone-macro-parentheses)
enum { most = 16, far = 1000000 };

int m, q, fixed_a[most][most], fixed_b[most][most], fixed_c[most][most];
struct Matrix {
  int side, *cells;
};

/* In elsewhere.c. */
int take(int i, int j);
void put(int i, int j, int value);
int larger(int a, int b);
int index_of(int i, int j, int width);

static int smaller(int a, int b) { return a < b ? a : b; }
static int path(int a, int b) { return a == far || b == far ? far : a + b; }
static int get(const struct Matrix* x, int i, int j) { return x->cells[i * x->side + j]; }
__attribute__((const)) static double times(double a, double b) { return a * b; }

static void bump(const int* a, const int* b, int* c) {
  EACH(i) EACH(j) {
    const int *left = a + i * m, *right = b + j;
    int sum = 0;
    for (const int* end = left + m; left < end; right += m) sum += *left++ * *right;
    *c++ = sum;
  }
}

static void tiled_min_plus(const int* a, const int* b, int* c, int tile) {
  for (int first = 0; first < m; first += tile) EACH(i) EACH(j) for (int k = first; k < smaller(first + tile, m); ++k) {
      AT(c, i, j) = smaller(AT(c, i, j), path(AT(a, i, k), AT(b, k, j)));
    }
}

static void sparse(const int* starts, const int* columns, const int* values, const int* x, int* y) {
  EACH(i) for (int at = starts[i]; at < starts[i + 1]; ++at) y[i] += values[at] * x[columns[at] + 1];
}

static int three_way(const void* left, const void* right) {
  const double a = *(const double*)left, b = *(const double*)right;
  return (a > b) - (a < b);
}
static int difference(const void* left, const void* right) { return *(const int*)left - *(const int*)right; }

/* Sizes of floating type, as they come from sqrt(p). */
double side;
static void real_bounds(const double* a, const double* b, double* c, int p) {
  side = m;
  TALLY("cube:root", EACH(i) EACH(j) for (int k = 0; k < m / sqrt(p); ++k) AT(c, i, j) += AT(a, i, k) * AT(b, k, j));
  TALLY("cube:side", EACH(i) EACH(j) for (int k = 0; k < side / p; ++k) AT(c, i, j) += AT(a, i, k) * AT(b, k, j));
  TALLY("square:power", for (int k = 0; k < pow(m, 2); ++k) c[k] += a[k] * b[k]);
  TALLY(
      "cube:edge", for (int first = 0; first < m; first += 4) EACH(i) EACH(j) {
        for (int k = first; k < fmin(first + 4, m); ++k) AT(c, i, j) += AT(a, i, k) * AT(b, k, j);
      });
}

/* Sorting two keys takes one comparison, and so does searching one. */
static void library_comparisons(double* a, int* x) {
  TALLY("square:qsort", EACH(i) EACH(j) qsort(a, 2, sizeof *a, three_way), qsort(x, 2, sizeof *x, difference));
  const void* volatile found = NULL;
  TALLY("square:bsearch", EACH(i) EACH(j) found = bsearch(a, a, 1, sizeof *a, three_way),
        found = bsearch(x, x, 1, sizeof *x, difference));
}

static void bookkeeping(int p, double* x) {
  int sides[2] = {p, 1}, wraps[2] = {1, 1}, place[2], counts[most], starts[most];
  MPI_Comm grid;
  MPI_Cart_create(MPI_COMM_WORLD, 2, sides, wraps, 0, &grid);
  MPI_Cart_coords(grid, 0, 2, place);
  TALLY("none:grid", q = (int)(sqrt(p) + 0.5), q += (int)ceil((double)m / p) + (place[0] + p) % sides[0]);
  TALLY("none:counts", EACH(i) counts[i] = m / p + (i < m % p), starts[i] = i ? starts[i - 1] + counts[i - 1] : 0);
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DOUBLE, x, counts, starts, MPI_DOUBLE, grid);
  const double start = MPI_Wtime(), end = MPI_Wtime();
  TALLY("none:clock", x[0] = (end - start) * 1000);
}

int main(int count, char** words) {
  int p;
  MPI_Init(&count, &words);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  m = atoi(words[1]);
  const size_t cells = (size_t)m * m;
  double *a = calloc(cells, sizeof *a), *b = calloc(cells, sizeof *b), *c = calloc(cells, sizeof *c), sum = 0;
  float* f = calloc(cells, sizeof *f);
  double complex* z = calloc(cells, sizeof *z);
  int *x = calloc(cells, sizeof *x), *y = calloc(cells, sizeof *y), *w = calloc(cells, sizeof *w), *rows[most];
  int starts[most + 1];
  const struct Matrix left = {m, x}, right = {m, y};
  const double alpha = 1, step = 1.0 / 8;

  TALLY("none:fill", EACH(i) EACH(j) AT(a, i, j) = AT(x, i, j) = i * m + j, AT(w, i, j) = rand() % 99 + 500);
  TALLY("none:rows", EACH(i) rows[i] = y + i * m, starts[i] = i * m, starts[m] = m * m);
  TALLY("none:constants", c[0] = step * 2 + alpha);
  TALLY("square:sparse", sparse(starts, y, x, x, w));
  TALLY("square:series", EACH(i) EACH(j) sum += 1.0 / (i + j + 1));
  TALLY("square:norm", EACH(i) EACH(j) sum = fmax(sum, fabs(AT(a, i, j) - AT(b, i, j))));
  TALLY("cube:double", TRIPLE AT(c, i, j) += alpha * AT(a, i, k) * AT(b, k, j));
  TALLY("cube:float", TRIPLE AT(f, i, j) += AT(f, i, k) * AT(f, k, j));
  TALLY("cube:int", TRIPLE AT(w, i, j) += AT(x, i, k) * AT(y, k, j));
  TALLY("cube:fixed", TRIPLE fixed_c[i][j] += fixed_a[i][k] * fixed_b[k][j]);
  TALLY("cube:rows", TRIPLE rows[i][j] += rows[i][k] * rows[k][j]);
  TALLY("cube:bump", bump(x, y, w));
  TALLY("cube:getter", TRIPLE AT(w, i, j) += get(&left, i, k) * get(&right, k, j));
  TALLY("cube:unused", TRIPLE sum += times(a[0], b[0]));
  TALLY("cube:fma", TRIPLE AT(c, i, j) = fma(AT(a, i, k), AT(b, k, j), AT(c, i, j)));
  EACH(i) EACH(j) AT(c, i, j) = AT(w, i, j) = fixed_c[i][j] = far - 1;
  TALLY("cube:macro", TRIPLE AT(c, i, j) = MIN(AT(c, i, j), AT(a, i, k) + AT(b, k, j)));
  TALLY("cube:fmin", TRIPLE AT(c, i, j) = fmin(AT(c, i, j), AT(a, i, k) + AT(b, k, j)));
  TALLY(
      "cube:branch", TRIPLE if (fixed_a[i][k] < far && fixed_a[i][k] + fixed_b[k][j] < fixed_c[i][j]) {
        AT(y, i, j) = k;
        fixed_c[i][j] = fixed_a[i][k] + fixed_b[k][j];
      });
  TALLY("cube:tiled", tiled_min_plus(x, y, w, 4));
  TALLY("cube:blas", cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, m, m, 1, a, m, b, m, 1, c, m));
  TALLY("square:blas", cblas_dgemv(CblasRowMajor, CblasNoTrans, m, m, 1, a, m, b, 1, 1, c, 1));
  TALLY("complex:loop", TRIPLE AT(z, i, j) += AT(z, i, k) * AT(z, k, j));
  TALLY("cube:bits", TRIPLE AT(w, i, j) |= AT(x, i, k) & AT(y, k, j));
  TALLY("square:even", EACH(i) EACH(j) if (AT(x, i, j) % 2 == 0) q = i; EACH(i) EACH(j) if (AT(y, i, j) % 3) q = j);
  TALLY("square:tolerance", EACH(i) EACH(j) if (fabs(AT(a, i, j) - AT(b, i, j)) > 1e-9) q = i);
  TALLY("cube:elsewhere", TRIPLE put(i, j, larger(take(i, j), take(i, k) * take(k, j))));
  TALLY("none:elsewhere", EACH(i) EACH(j) c[index_of(i, larger(j, 1), m)] = 0);
  TALLY(
      "square:bin", EACH(i) {
        double level = 0.5;
        EACH(j) level = level * (1 - level);
        q = x[(int)level];
      });
  real_bounds(a, b, c, p);
  library_comparisons(a, x);
  bookkeeping(p, c);
  return MPI_Finalize();
}
