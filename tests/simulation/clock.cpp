#include <chrono>

// Karst's budgets and the interval of its saves read this clock. In place of the standard
// library's, this one moves only by being read, so a seed plays alike on any machine under any
// load, with the default budgets.
std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
    static time_point time;
    return time += std::chrono::microseconds(100);
}
