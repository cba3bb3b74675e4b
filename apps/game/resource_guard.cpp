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

// The reserve is never touched, so it takes addresses and no pages.
constexpr rlim_t reserve_with_no_limit = rlim_t{512} << 20;
/// Of the limit. A save of scattered holes needs up to four times their memory again.
constexpr rlim_t stop_share = 16, save_share = 4, chunk_share = 16;
/// Of one worker, 10 ms apart, in which another thread may free something.
constexpr int most_failed_allocations = 200;

// A new-handler can reach nothing but globals.
std::atomic<void*> reserve_to_stop = nullptr, reserve_to_save = nullptr;
std::atomic<bool> has_lacked_memory = false;
thread_local bool catches_bad_alloc = false;

rlim_t memory_limit() {
    rlim_t most = RLIM_INFINITY;
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit limit = {}; getrlimit(resource, &limit) == 0)
            most = std::min(most, limit.rlim_cur);
    }
    return most;
}

void answer_failed_allocation() {
    thread_local int failures = 0;
    has_lacked_memory = true;
    std::free(reserve_to_stop.exchange(nullptr));
    if (failures++ == 0) return;
    if (catches_bad_alloc) throw std::bad_alloc();
    // This worker may be the one that saves, or the main thread may be waiting for it.
    if (failures == most_failed_allocations / 2) std::free(reserve_to_save.exchange(nullptr));
    if (failures < most_failed_allocations)
        return std::this_thread::sleep_for(std::chrono::milliseconds(10));
    std::fputs("karst: out of memory, with none left for a last save\n", stderr);
    std::_Exit(1);
}

}  // namespace

void guard_resources() {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlim_t limit = memory_limit();
#ifdef __GLIBC__
    // Each further arena takes 64 MB of addresses, and would swallow the reserve.
    if (limit != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
#endif
    const rlim_t whole = limit != RLIM_INFINITY ? limit : reserve_with_no_limit * save_share;
    reserve_to_stop = std::malloc(whole / stop_share);
    reserve_to_save = std::malloc(whole / save_share);
    catches_bad_alloc = true;
    std::set_new_handler(answer_failed_allocation);
}

Result<> check_memory() {
    if (!has_lacked_memory) return {};
    return Error{ErrorCode::too_large, "the program is out of memory"};
}

void release_memory_reserve() {
    catches_bad_alloc = false;
    std::free(reserve_to_stop.exchange(nullptr));
    std::free(reserve_to_save.exchange(nullptr));
}

std::int64_t affordable_chunk_budget(std::int64_t budget) {
    return std::min(budget, static_cast<std::int64_t>(memory_limit() / chunk_share));
}

}  // namespace karst::game
