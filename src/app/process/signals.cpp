#include "app/process/signals.hpp"

#include <atomic>
#include <csignal>

namespace flatland::app {
namespace {

std::atomic<bool> signalled = false;

}  // namespace

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { signalled = true; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGUSR1, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool stop_signalled() {
  return signalled;
}

}  // namespace flatland::app
