#include "signals.hpp"

#include <sys/time.h>

#include <algorithm>
#include <atomic>
#include <cmath>

namespace propter::cli {
namespace {

std::atomic<int> stop_request{0};
std::atomic<bool> has_deadline{false};
std::atomic<bool> expired{false};

void deliver(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void on_signal(int number) {
  if (number == SIGPIPE || number == SIGXFSZ) return;
  if (stop_request != 0) return deliver(stop_request);
  if (number == SIGALRM && has_deadline) return expired.store(true);
  stop_request = number;
  const itimerval grace{.it_value = {.tv_usec = 700'000}};
  setitimer(ITIMER_REAL, &grace, nullptr);
}

}  // namespace

Signals::Signals() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  for (std::size_t i = 0; i < handled.size(); ++i) {
    sigaction(handled[i], nullptr, &previous_[i]);
    if (previous_[i].sa_handler != SIG_IGN) sigaction(handled[i], &action, nullptr);  // as under nohup
  }
}

Signals::~Signals() {
  if (stop_request != 0) deliver(stop_request);
  if (const itimerval off{}; has_deadline) setitimer(ITIMER_REAL, &off, nullptr);
  has_deadline = expired = false;
  for (std::size_t i = 0; i < handled.size(); ++i) sigaction(handled[i], &previous_[i], nullptr);
}

void Signals::set_deadline(double seconds) {
  // A call that is merely busy notices the limit first, and can say more about it.
  constexpr double margin = 0.3;
  double whole = 0;
  const double fraction = std::modf(std::min(seconds, 1e8) + margin, &whole);
  const itimerval alarms{.it_interval = {.tv_usec = 100'000},
                         .it_value = {static_cast<time_t>(whole), static_cast<suseconds_t>(fraction * 1e6)}};
  has_deadline = true;
  setitimer(ITIMER_REAL, &alarms, nullptr);
}

bool Signals::past_deadline() { return expired; }

void Signals::throw_if_interrupted() {
  if (stop_request != 0) throw Interrupted{};
}

}  // namespace propter::cli
