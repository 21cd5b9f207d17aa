#include <cstdio>
#include <new>

#include "app/cli/call.hpp"
#include "app/process/hdf5_scout.hpp"
#include "app/process/launch.hpp"
#include "core/fail.hpp"

namespace flatland::app {
namespace {

enum Status { kSuccess = 0, kFailed = 1, kWrongCall = 2, kRunAgain = 75 };

void run_call(const Comm& world, Call& call) {
  Monitor monitor(world, call.quiet);
  Runtime runtime{world, monitor, call.arguments.words()};
  runtime.command.insert(runtime.command.begin(), {"flatland", std::string(call.entry.name)});
  call.command->run(runtime);
  monitor.print_phases();
}

void run_request(const Comm& world, std::span<const std::string> words) {
  check_launcher(world);
  agree_on_instruction_set(world);
  const Request request = parse_request(words);
  if (world.is_root()) fmt::print("{}", request.text);
  for (const auto& next_call : request.calls) run_call(world, *next_call());
  world.together([] {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail("cannot write to standard output");
  });
}

Status run_program(const Comm& world, std::span<const std::string> words) {
  const auto ended_by = [&](std::string_view message, Status status) {
    report_failure(world, message, status);
    return status;
  };
  try {
    run_request(world, words);
    return kSuccess;
  } catch (const UsageError& error) {
    return ended_by(error.what(), kWrongCall);
  } catch (const Stopped& error) {
    return ended_by(fmt::format("{}; run the same command again to go on", error.what()), kRunAgain);
  } catch (const std::bad_alloc&) {
    return ended_by("out of memory", kFailed);
  } catch (const std::exception& error) {
    return ended_by(error.what(), kFailed);
  }
}

}  // namespace
}  // namespace flatland::app

int main(int argc, char** argv) {
  const flatland::app::Hdf5Scout scout;
  const flatland::app::MpiScope mpi;
  const flatland::Comm world(MPI_COMM_WORLD);
  return flatland::app::run_program(world, std::vector<std::string>(argv + 1, argv + argc));
}
