#pragma once

#include <cstdint>

#include <karst/result.hpp>

// Lets a program that runs out of memory or of file size stop in order.
namespace karst::game {

/// Call it first, on the main thread. A write past the limit on a file's size then fails like any
/// other. Memory is set aside: a little that the first allocation to fail gets, on any thread, so
/// that the work under way can end, and the rest for the last save. If the main thread needs still
/// more before that, it gets std::bad_alloc.
void guard_resources();

/// Fails once that memory has been needed. The program should then save and end.
Result<> check_memory();

/// Frees all of it for the last save. If that is not enough, the program says so and exits.
void release_memory_reserve();

/// `budget`, or under a limit on memory no more edited chunks than the reserve can save.
std::int64_t affordable_chunk_budget(std::int64_t budget);

}  // namespace karst::game
