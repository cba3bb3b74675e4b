#pragma once

#include <filesystem>

#include <karst/result.hpp>

// FILE-wal, FILE-shm and FILE-journal, which SQLite overwrites and deletes without a look.
namespace karst::sqlite {

bool has_log(const std::filesystem::path& file);

/// Whether the name, or that of one of its companions, is taken.
bool is_save_name_taken(const std::filesystem::path& file);

/// `file` with `suffix`, and with a number too if that is taken.
std::filesystem::path free_save_name(const std::filesystem::path& file, const char* suffix);

/// not_allowed if one of those names is that of a file which SQLite has not made.
Result<> check_companions(const std::filesystem::path& file);

/// Clears away those of a save that is gone, since they would be replayed into another. What holds
/// commits is kept beside the name FILE.orphan.
Result<> set_companions_aside(const std::filesystem::path& file);

}  // namespace karst::sqlite
