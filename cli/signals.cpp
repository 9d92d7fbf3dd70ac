#include "signals.hpp"

#include <sys/time.h>

#include <atomic>

namespace propter::cli {
namespace {

std::atomic<int> stop_request{0};

void deliver(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void on_signal(int number) {
  if (number == SIGPIPE || number == SIGXFSZ) return;
  if (stop_request != 0) return deliver(stop_request);
  stop_request = number;
  const itimerval grace{.it_value = {.tv_usec = 700'000}};
  setitimer(ITIMER_REAL, &grace, nullptr);
}

}  // namespace

Signals::Signals() {
  struct sigaction action {};
  action.sa_handler = on_signal;
  for (std::size_t i = 0; i < handled.size(); ++i) {
    sigaction(handled[i], nullptr, &previous_[i]);
    if (previous_[i].sa_handler != SIG_IGN) sigaction(handled[i], &action, nullptr);  // as under nohup
  }
}

Signals::~Signals() {
  if (stop_request != 0) deliver(stop_request);
  for (std::size_t i = 0; i < handled.size(); ++i) sigaction(handled[i], &previous_[i], nullptr);
}

void Signals::throw_if_interrupted() {
  if (stop_request != 0) throw Interrupted{};
}

}  // namespace propter::cli
