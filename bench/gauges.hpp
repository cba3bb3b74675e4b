#pragma once

#include <malloc.h>

#include <chrono>

namespace karst::bench {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

inline double heap_megabytes() {
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

template <class Work>
double seconds_of(Work&& work) {
    const auto start = Clock::now();
    work();
    return seconds_since(start);
}

}  // namespace karst::bench
