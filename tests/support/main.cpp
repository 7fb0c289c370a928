#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=1987", 0);  // property tests repeat unless the caller asks for another seed
  return doctest::Context(argc, argv).run();
}
