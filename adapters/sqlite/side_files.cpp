#include "side_files.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "database.hpp"
#include "disk/atomic_file.hpp"

namespace karst::sqlite {
namespace {

namespace fs = std::filesystem;

constexpr std::array<const char*, 3> companion_suffixes = {"-wal", "-shm", "-journal"};

std::string first_bytes(const fs::path& file) {
    std::string bytes(16, '\0');
    std::ifstream in(file, std::ios::binary);
    bytes.resize(static_cast<std::size_t>(in.read(bytes.data(), std::ssize(bytes)).gcount()));
    return bytes;
}

/// As a crash may leave a file whose first write had not landed.
bool is_blank(std::string_view bytes) { return bytes.find_first_not_of('\0') == bytes.npos; }

bool is_sqlites_own(const fs::path& file, std::string_view suffix) {
    const fs::path companion = beside(file, suffix);
    std::error_code failure;
    const fs::file_status status = fs::symlink_status(companion, failure);
    if (!fs::exists(status)) return true;
    if (!fs::is_regular_file(status)) return false;
    const std::uintmax_t size = fs::file_size(companion, failure);
    if (failure) return true;  // Its last user has just removed it.
    // An index beside a log may be in use, and to read it would drop this process's locks on it.
    // SQLite starts one at three bytes.
    if (suffix == "-shm" && disk::is_taken(beside(file, "-wal")))
        return size == 3 || size % 4096 == 0;
    const std::string start = first_bytes(companion);
    if (is_blank(start)) return true;
    if (suffix == "-journal") return start.starts_with("\xd9\xd5\x05\xf9\x20\xa1\x63\xd7");
    if (suffix == "-shm")
        return start.starts_with("\x18\xe2\x2d") || start.find("\x2d\xe2\x18") == 1;
    // check_log refuses a longer one with a wrong header, as a log that is damaged.
    return start.starts_with("\x37\x7f\x06") ||
           (size > 32 && disk::is_taken(file) && !start.starts_with("SQLite format"));
}

}  // namespace

bool has_log(const fs::path& file) {
    std::error_code failure;
    return fs::file_size(beside(file, "-wal"), failure) > 0 && !failure;
}

bool is_save_name_taken(const fs::path& file) {
    return disk::is_taken(file) || std::ranges::any_of(companion_suffixes, [&](const char* suffix) {
               return disk::is_taken(beside(file, suffix));
           });
}

fs::path free_save_name(const fs::path& file, const char* suffix) {
    fs::path name = beside(file, suffix);
    for (int number = 2; is_save_name_taken(name); ++number) {
        name = beside(file, suffix + std::to_string(number));
    }
    return name;
}

Result<> check_companions(const fs::path& file) {
    for (const char* suffix : companion_suffixes) {
        if (is_sqlites_own(file, suffix)) continue;
        return Error{ErrorCode::not_allowed,
                     "SQLite needs the name \"" + utf8(beside(file, suffix).filename()) +
                         "\", which another file has; rename that file or the save"};
    }
    return {};
}

Result<> set_companions_aside(const fs::path& file) {
    if (Result<> own = check_companions(file); !own) return own;
    const fs::path orphan = free_save_name(file, ".orphan");
    std::error_code failure;
    fs::remove(beside(file, "-shm"), failure);
    for (const char* suffix : {"-wal", "-journal"}) {
        const fs::path companion = beside(file, suffix);
        if (failure || !disk::is_taken(companion)) continue;
        if (fs::is_empty(companion, failure)) {
            fs::remove(companion, failure);
        } else if (Result<> moved = disk::move_to_new(companion, beside(orphan, suffix)); !moved) {
            return moved;
        }
    }
    return disk::as_result(failure);
}

}  // namespace karst::sqlite
