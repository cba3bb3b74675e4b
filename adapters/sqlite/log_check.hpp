#pragma once

#include <filesystem>

#include <karst/result.hpp>

namespace karst::sqlite {

/// SQLite takes any bad frame of a write-ahead log for its end, and drops all that follows. This
/// gives corrupt_data if that would drop a commit which had returned. The log may be absent, or in
/// use by a writer.
Result<> check_log(const std::filesystem::path& log);

}  // namespace karst::sqlite
