#pragma once

namespace flatland::app {

/// From now on SIGUSR1 and SIGTERM only ask for a stop. For a command that can resume.
void catch_stop_signals();

/// Whether one of them has reached this process.
bool stop_signalled();

}  // namespace flatland::app
