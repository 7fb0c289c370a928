/* A skeleton of CAPS, the parallel Strassen-Winograd product of Ballard, Demmel, Holtz, Lipshitz and Schwartz: it has
 * the messages and the flops, and no numbers. Usage: caps N BASE [DEPTH], on a power of 7 of ranks.
 * Every rank has an equal share of each quarter of A, B and C. A breadth-first step gives each of the seven products
 * to a seventh of the ranks. A depth-first step has all ranks do them in turn, which takes less memory and more
 * messages. DEPTH of those come first. A rank that is alone goes on halving down to blocks of side BASE.
 * Each step has 15 additions of quarters, and a breadth-first one also two exchanges among 7 ranks:
 *   T = ((2*base + 5)*base^2*7^log2(n/base) - 5*n^2)/p*t_flop
 *       + 7^depth*(12*log2(p)/log2(7)*t_s + 6*n^2/4^depth*(4^(-log2(p)/log2(7)) - 1/p)*t_w) */
#include <limits.h>
#include <math.h>
#include <meshmul.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { most_levels = 11 };

/* At each level: the seven ranks that exchange, one from each seventh of those that share the product. */
struct Levels {
  int count;
  MPI_Comm seven[most_levels];
  double *out, *in;
};

static double flops_alone(double n, double base) {
  return n == base ? 2 * n * n * n : 7 * flops_alone(n / 2, base) + 15 * n * n / 4;
}

static void multiply(const struct Levels* levels, int level, int p, double n, double base, int depth) {
  const double share = n * n / 4 / p;
  if (p == 1) {
    meshmul_flops(flops_alone(n, base));
    return;
  }
  meshmul_flops(8 * share);
  if (depth > 0) {
    for (int product = 0; product < 7; ++product) multiply(levels, level, p, n / 2, base, depth - 1);
  } else {
    const int words = (int)share;
    MPI_Alltoall(levels->out, 2 * words, MPI_DOUBLE, levels->in, 2 * words, MPI_DOUBLE, levels->seven[level]);
    multiply(levels, level + 1, p / 7, n / 2, base, 0);
    MPI_Alltoall(levels->out, words, MPI_DOUBLE, levels->in, words, MPI_DOUBLE, levels->seven[level]);
  }
  meshmul_flops(7 * share);
}

int main(int argc, char** argv) {
  int p, rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const double n = argc > 2 ? atof(argv[1]) : 0, base = argc > 2 ? atof(argv[2]) : 1;
  const int depth = argc > 3 ? atoi(argv[3]) : 0;
  struct Levels levels = {.count = (int)round(log(p) / log(7))};
  const double halvings = log2(n / base), side = ldexp(n, -depth), first = side * side / 4 / p;
  const double last = first * pow(7.0 / 4, levels.count - 1);
  if (pow(7, levels.count) != p || depth < 0 || !(halvings >= depth + levels.count) || halvings != floor(halvings) ||
      fmod(base * base, p) != 0 || 2 * last > INT_MAX) {
    if (rank == 0)
      fputs(
          "usage: caps N BASE [DEPTH] on p = 7^k ranks, where p divides BASE^2, and N is BASE doubled at least "
          "k + DEPTH times; a message has at most 2^31 words\n",
          stderr);
    MPI_Finalize();
    return 2;
  }
  for (int level = 0, stride = 1; level < levels.count; ++level, stride *= 7)
    MPI_Comm_split(MPI_COMM_WORLD, rank - rank / stride % 7 * stride, rank, &levels.seven[level]);
  levels.out = meshmul_dummy_buffer((size_t)(14 * last) * sizeof(double));
  levels.in = meshmul_dummy_buffer((size_t)(14 * last) * sizeof(double));
  multiply(&levels, 0, p, n, base, depth);
  free(levels.out);
  free(levels.in);
  return MPI_Finalize();
}
