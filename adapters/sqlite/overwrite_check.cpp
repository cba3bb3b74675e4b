#include "overwrite_check.hpp"

#include <algorithm>

namespace karst::sqlite {

OverwriteCheck::OverwriteCheck(const Database& database, std::filesystem::path file)
    : raw_(database.raw_file()),
      file_(std::move(file)),
      checkpoints_(checkpoints()),
      written_(time_written()),
      sample_(sample()) {}

// The time alone proves nothing: `touch` changes it, and some file systems set it late.
bool OverwriteCheck::is_overwritten() {
    const Checkpoints before = checkpoints();
    const std::filesystem::file_time_type written = time_written();
    if (before == checkpoints_ && written == written_) return false;
    const std::size_t found = sample();
    const bool is_sqlite_at_rest = before == checkpoints_ && before == checkpoints() &&
                                   before.frames_done == before.frames_begun;
    if (is_sqlite_at_rest && found != sample_) return true;
    checkpoints_ = before;
    written_ = written;
    sample_ = found;
    return false;
}

// SQLite's "WAL-mode File Format" has the salt at byte 32, nBackfill at 96 and nBackfillAttempted
// at 128.
OverwriteCheck::Checkpoints OverwriteCheck::checkpoints() const {
    constexpr int region_bytes = 32768;
    volatile void* region = nullptr;
    raw_->pMethods->xShmMap(raw_, 0, region_bytes, 0, &region);
    if (region == nullptr) return {};
    const auto* words = static_cast<const volatile std::uint32_t*>(region);
    return {{words[32 / 4], words[36 / 4]}, words[96 / 4], words[128 / 4]};
}

std::filesystem::file_time_type OverwriteCheck::time_written() const {
    std::error_code ignored;
    return std::filesystem::last_write_time(file_, ignored);
}

std::size_t OverwriteCheck::sample() const {
    constexpr int block_bytes = 4096;
    constexpr sqlite3_int64 most_blocks = 64;
    sqlite3_int64 size = 0;
    raw_->pMethods->xFileSize(raw_, &size);
    const sqlite3_int64 blocks = size / block_bytes, taken = std::min(blocks, most_blocks);
    std::string bytes(static_cast<std::size_t>(taken * block_bytes), '\0');
    for (sqlite3_int64 i = 0; i < taken; ++i) {
        const sqlite3_int64 block = i * (blocks - 1) / std::max<sqlite3_int64>(taken - 1, 1);
        raw_->pMethods->xRead(raw_, bytes.data() + i * block_bytes, block_bytes,
                              block * block_bytes);
    }
    return std::hash<std::string>()(bytes + std::to_string(size));
}

}  // namespace karst::sqlite
