#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

// All that writing files asks of the operating system beyond the standard library.
namespace karst::disk {

/// Tells a file from another that later has its name, for as long as the first is open.
using FileId = std::pair<std::uint64_t, std::uint64_t>;

#ifdef _WIN32

inline std::error_code sync(const std::filesystem::path& path) {
    std::error_code failure;
    // NTFS logs the names in a folder by itself.
    if (std::filesystem::is_directory(path, failure)) return {};
    const int handle = _wopen(path.c_str(), _O_RDWR | _O_BINARY);
    const int problem = handle != -1 && _commit(handle) == 0 ? 0 : errno;
    if (handle != -1) _close(handle);
    return {problem, std::generic_category()};
}

// A file that is open cannot lose its name here.
inline std::optional<FileId> id_of(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::exists(file, ignored) ? std::optional(FileId()) : std::nullopt;
}

#else

/// Makes a file's bytes, or the names in a folder, survive a power cut.
inline std::error_code sync(const std::filesystem::path& path) {
    const int handle = open(path.empty() ? "." : path.c_str(), O_RDONLY | O_CLOEXEC);
    // EINVAL is from a file system that has nothing to sync for a folder.
    const int problem = handle != -1 && (fsync(handle) == 0 || errno == EINVAL) ? 0 : errno;
    if (handle != -1) close(handle);
    return {problem, std::generic_category()};
}

/// None if the name leads to no file.
inline std::optional<FileId> id_of(const std::filesystem::path& file) {
    struct stat facts = {};
    if (stat(file.c_str(), &facts) != 0) return std::nullopt;
    return FileId(facts.st_dev, facts.st_ino);
}

#endif

}  // namespace karst::disk
