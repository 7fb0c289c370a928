/* Shortest paths by the plain triple loop. The arguments are the vertices and the number of squarings. */
#include <stdio.h>
#include <stdlib.h>

int main(int count, char** words) {
  const int n = atoi(words[count - 2]);
  double *old = malloc(sizeof(double) * n * n), *next = malloc(sizeof(double) * n * n);
  for (int at = 0; at < n * n; ++at) old[at] = at % (n + 1) == 0 ? 0 : 1 + rand() % 100;
  for (int squarings = atoi(words[count - 1]); squarings > 0; --squarings) {
    /* In the order i, k, j, which is the one that suits the cache. */
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) next[i * n + j] = old[i * n + j];
      for (int k = 0; k < n; ++k)
        for (int j = 0; j < n; ++j) {
          const double way = old[i * n + k] + old[k * n + j];
          next[i * n + j] = way < next[i * n + j] ? way : next[i * n + j];
        }
    }
    double* spare = old;
    old = next;
    next = spare;
  }
  return printf("%g\n", old[n - 1]) < 0;
}
