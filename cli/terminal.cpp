#include "terminal.hpp"

#include <unistd.h>

#include <cstdio>

namespace propter::cli {
namespace {

bool progress_shown = false;
double progress_due = 1;

}  // namespace

void print_to_stderr(std::string_view text) {
  erase_progress();
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void show_progress(const Progress& progress) {
  if (progress.seconds < progress_due) return;
  progress_due = progress.seconds + 0.1;
  if (isatty(STDERR_FILENO) == 0) return;
  std::fprintf(stderr, "\r%.*s: %.1f s, %zu MiB\x1b[K", static_cast<int>(progress.stage.size()), progress.stage.data(),
               progress.seconds, progress.memory_bytes >> 20U);
  progress_shown = true;
}

void erase_progress() {
  if (progress_shown) std::fputs("\r\x1b[K", stderr);
  progress_shown = false;
}

}  // namespace propter::cli
