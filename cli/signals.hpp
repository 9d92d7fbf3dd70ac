// Ctrl-C and its kin unwind the command, so that it leaves no partial file, and then end the process as usual.
#pragma once

#include <array>
#include <csignal>

namespace propter::cli {

struct Interrupted {};

/// While it lives, a closed pipe or a file size limit is a failed write, and a request to stop is noted for
/// `throw_if_interrupted`. Its destructor delivers that request. So does a timer, if the unwinding is slow.
class Signals {
 public:
  Signals();
  ~Signals();
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;

  static void throw_if_interrupted();
  /// From then on, a read or a write that waits fails with EINTR.
  static void set_deadline(double seconds);
  [[nodiscard]] static bool past_deadline();

 private:
  static constexpr std::array handled{SIGINT, SIGTERM, SIGHUP, SIGALRM, SIGPIPE, SIGXFSZ};
  std::array<struct sigaction, handled.size()> previous_{};
};

}  // namespace propter::cli
