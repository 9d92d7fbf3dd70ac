#include <malloc.h>

#include "run.hpp"

int main(int argc, char** argv) {
  // Large tables come and go. Reusing their memory saves faulting it in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  return propter::cli::run({argv + 1, argv + argc});
}
