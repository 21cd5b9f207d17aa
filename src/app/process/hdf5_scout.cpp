#include "app/process/hdf5_scout.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <set>
#include <system_error>
#include <tuple>
#include <utility>

#include "core/fail.hpp"
#include "io/hdf5.hpp"
#include "io/hdf5/tour.hpp"
#include "io/text/strings.hpp"

namespace flatland::app {
namespace {

/// The parent sends a name. The child answers with each place that it turns to, and at last with this.
constexpr std::string_view kSurvived = "survived";

pid_t scout_process = -1;
int scout_socket = -1;

void send_text(int socket, std::string_view text) {
  while (send(socket, text.data(), text.size(), MSG_NOSIGNAL) < 0 && errno == EINTR) continue;
}

/// Empty once the other side is gone.
std::string receive_text(int socket) {
  std::array<char, 8192> text;
  ssize_t length = 0;
  while ((length = recv(socket, text.data(), text.size(), 0)) < 0 && errno == EINTR) continue;
  return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
}

/// CPU time, so that neither a slow disk nor a busy node counts. SIGPROF ends the process.
void allow_cpu_seconds(time_t seconds) {
  const itimerval timer{.it_interval = {}, .it_value = {.tv_sec = seconds, .tv_usec = 0}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

/// For one step of the tour, which takes milliseconds unless it has millions of chunks or links to list.
time_t patience_for(const std::filesystem::path& file) {
  constexpr std::uintmax_t kBytesPerSecond = 50'000'000;
  std::error_code ignored;
  return 2 + static_cast<time_t>(std::min<std::uintmax_t>(file_size(file, ignored) / kBytesPerSecond, 60));
}

[[noreturn]] void serve_as_scout(int socket) {
  // A crash is to leave neither words nor a core, and a request to stop is for the parent.
  const int nowhere = open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (stream != socket) dup2(nowhere, stream);
  }
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  for (const int stop : {SIGUSR1, SIGTERM}) std::signal(stop, SIG_IGN);
  std::signal(SIGPROF, SIG_DFL);
  // While the parent starts MPI.
  io::prepare_hdf5();

  for (std::string name = receive_text(socket); !name.empty(); name = receive_text(socket)) {
    const io::Location location = io::Location::parse(name);
    const time_t patience = patience_for(location.file);
    try {
      io::tour_hdf5(location, [&](const std::string& path) {
        send_text(socket, path);
        allow_cpu_seconds(patience);
      });
    } catch (const std::exception&) {
      _exit(1);
    }
    allow_cpu_seconds(0);
    send_text(socket, kSurvived);
  }
  _exit(0);
}

/// Returns the child's status.
int dismiss_scout() {
  int status = 0;
  close(std::exchange(scout_socket, -1));
  waitpid(std::exchange(scout_process, -1), &status, 0);
  return status;
}

void send_scout(const io::Location& location) {
  send_text(scout_socket, location.text());
  std::string place;
  for (std::string answer; !(answer = receive_text(scout_socket)).empty(); place = answer) {
    if (answer == kSurvived) return;
  }
  const int status = dismiss_scout();
  // Someone else ended the child before it began, which says nothing about the file.
  if (place.empty()) return;
  const bool timed_out = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
  fail("{} is damaged at {}: the HDF5 library {} there", location.file.string(), io::excerpt(place),
       timed_out ? "never finishes reading" : "fails");
}

/// Each place is toured once, unless its file changes.
void vet(const io::Location& location) {
  static std::set<std::tuple<std::filesystem::path, std::filesystem::file_time_type, std::string>> toured;
  std::error_code ignored;
  if (scout_process < 0 || !is_regular_file(location.file, ignored)) return;
  if (toured.emplace(canonical(location.file), last_write_time(location.file), location.path).second) {
    send_scout(location);
  }
}

}  // namespace

Hdf5Scout::Hdf5Scout() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  scout_process = fork();
  close(ends[scout_process == 0 ? 0 : 1]);
  if (scout_process == 0) serve_as_scout(ends[1]);
  scout_socket = ends[0];
  io::set_hdf5_guard(vet);
}

Hdf5Scout::~Hdf5Scout() {
  if (scout_process > 0) dismiss_scout();
}

}  // namespace flatland::app
