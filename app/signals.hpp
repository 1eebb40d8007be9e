// The signals that ask a run to save itself and end: SIGTERM, SIGINT and SIGUSR1.
#pragma once

namespace brink::app {

/// From now on they are only noted.
void catch_stop_signals();

/// The number of the last one that this process got, or 0.
int stop_signal();

const char* signal_name(int number);

}  // namespace brink::app
