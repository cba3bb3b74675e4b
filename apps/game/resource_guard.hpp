#pragma once

#include <karst/result.hpp>

// Lets a program that runs out of memory or of file size stop in order.
namespace karst::game {

/// Call it first, on the main thread. A write past the limit on a file's size then fails like any
/// other. Memory is set aside, which the first allocation that fails, on any thread, gets.
void guard_resources();

/// Fails once that memory has been needed. The program should then save and end.
Result<> check_memory();

/// Frees it for the last save, since a library in C that lacks memory does not ask for it.
void release_memory_reserve();

}  // namespace karst::game
