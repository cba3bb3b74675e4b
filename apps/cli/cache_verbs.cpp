#include "cli/cache_verbs.hpp"

#include <karst/sqlite.hpp>

#include "cli/output.hpp"
#include "game/own_files.hpp"

namespace karst::cli {
namespace {

/// The cache, and SQLite's files beside it.
std::array<std::filesystem::path, 3> files_of_cache(const std::filesystem::path& cache) {
    return {std::filesystem::path(cache).concat("-wal"),
            std::filesystem::path(cache).concat("-shm"), cache};
}

std::int64_t size_of_cache(const std::filesystem::path& cache) {
    std::int64_t bytes = 0;
    for (const std::filesystem::path& file : files_of_cache(cache)) {
        std::error_code missing;
        if (const std::uintmax_t size = file_size(file, missing); !missing)
            bytes += static_cast<std::int64_t>(size);
    }
    return bytes;
}

/// Erasing its keys would give the disk nothing back, so the file goes.
Result<> empty_cache(const std::filesystem::path& cache) {
    std::error_code failure;
    if (!exists(cache, failure)) return {};
    // That tells that it is Karst's, and that no client has it.
    if (const auto opened = open_sqlite(cache); !opened) return opened.error();
    for (const std::filesystem::path& file : files_of_cache(cache)) {
        std::filesystem::remove(file, failure);
        if (failure) {
            return Error{ErrorCode::io,
                         "cannot remove " + printable_path(file) + ": " + failure.message()};
        }
    }
    return {};
}

Result<console::Fields> do_cache_verb(CacheVerb verb) {
    const Result<std::filesystem::path> cache = game::own_cache();
    if (!cache) return cache.error();
    const std::int64_t bytes = size_of_cache(*cache);
    if (verb == CacheVerb::show) {
        return console::Fields{{"file", printable_path(*cache)},
                               {"bytes", bytes},
                               {"max_bytes", ClientDef{}.cache_bytes}};
    }
    if (const Result<> emptied = empty_cache(*cache); !emptied) return emptied.error();
    return console::Fields{{"freed_bytes", bytes}};
}

}  // namespace

ExitStatus run_cache_verb(const Options& options) {
    const Result<console::Fields> fields = do_cache_verb(*options.cache_verb);
    print_answer(fields, options.json);
    return fields ? ExitStatus::success : ExitStatus::command_failed;
}

}  // namespace karst::cli
