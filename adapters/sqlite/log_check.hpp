#pragma once

#include <cstdint>
#include <filesystem>

#include <karst/result.hpp>

namespace karst::sqlite {

/// SQLite takes any bad frame of a write-ahead log for its end, and drops all that follows. This
/// gives corrupt_data if that would drop a commit which had returned. The log may be absent, or in
/// use by a writer.
Result<> check_log(const std::filesystem::path& log);

/// SQLite applies a log to whatever file lies beside it. So each commit writes a mark into the
/// file's first page, with 16 bits of the mark before it and 16 random ones.
std::uint32_t next_commit_mark(std::uint32_t last);
/// Where the mark is in that page: SQLite's schema cookie, which any value suits.
inline constexpr std::size_t commit_mark_offset = 40;
/// Whether a sound log was written on top of a file that has this mark, or has been folded into it.
bool is_log_of(const std::filesystem::path& log, std::uint32_t mark);

}  // namespace karst::sqlite
