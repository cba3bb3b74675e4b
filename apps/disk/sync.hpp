#pragma once

#include <fcntl.h>
#include <unistd.h>
#include <cerrno>
#include <filesystem>
#include <system_error>

namespace karst::disk {

/// Makes a file's bytes, or the names in a folder, survive a power cut.
inline std::error_code sync(const std::filesystem::path& path) {
    const int handle = open(path.empty() ? "." : path.c_str(), O_RDONLY | O_CLOEXEC);
    // EINVAL is from a file system that has nothing to sync for a folder.
    const int problem = handle != -1 && (fsync(handle) == 0 || errno == EINVAL) ? 0 : errno;
    if (handle != -1) close(handle);
    return {problem, std::generic_category()};
}

}  // namespace karst::disk
