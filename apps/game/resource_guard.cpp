#include "game/resource_guard.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace karst::game {
namespace {

/// It is never touched, so it takes addresses and no pages.
constexpr rlim_t most_reserve_bytes = rlim_t{256} << 20;
/// Of one thread, 10 ms apart, in which another may free something.
constexpr int most_failed_allocations = 200;

// A new-handler can reach nothing but globals.
std::atomic<void*> memory_reserve = nullptr;
std::atomic<bool> has_lacked_memory = false;
thread_local bool is_main_thread = false;

void answer_failed_allocation() {
    thread_local int failures = 0;
    has_lacked_memory = true;
    release_memory_reserve();
    if (failures++ == 0) return;
    if (failures < most_failed_allocations)
        return std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (is_main_thread) throw std::bad_alloc();
    // Nothing catches an exception on a worker.
    std::fputs("karst: out of memory, with none left for a last save\n", stderr);
    std::_Exit(1);
}

}  // namespace

void guard_resources() {
    std::signal(SIGXFSZ, SIG_IGN);
    rlim_t most = RLIM_INFINITY;
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit limit = {}; getrlimit(resource, &limit) == 0)
            most = std::min(most, limit.rlim_cur);
    }
#ifdef __GLIBC__
    // Each further arena takes 64 MB of addresses, and would swallow the reserve.
    if (most != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
#endif
    memory_reserve = std::malloc(std::min(most_reserve_bytes, most / 5));
    is_main_thread = true;
    std::set_new_handler(answer_failed_allocation);
}

Result<> check_memory() {
    if (!has_lacked_memory) return {};
    return Error{ErrorCode::too_large, "the program is out of memory"};
}

void release_memory_reserve() { std::free(memory_reserve.exchange(nullptr)); }

}  // namespace karst::game
