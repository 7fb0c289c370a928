/* One memcpy for each message, from block to block in turn. Usage: copy_blocks BLOCKS BYTES MESSAGES */
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  const size_t blocks = atol(argv[1]), bytes = atol(argv[2]);
  char* memory = malloc(blocks * bytes);
  memset(memory, argc, blocks * bytes);
  for (long message = 0; message < atol(argv[3]); ++message)
    memcpy(memory + message % blocks * bytes, memory + (message + 1) % blocks * bytes, bytes);
  return memory[0] != argc;
}
