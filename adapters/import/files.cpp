#include "files.hpp"

#include <cerrno>
#include <random>

namespace karst::formats {
namespace {

namespace fs = std::filesystem;

Error last_system_error() { return {ErrorCode::io, std::generic_category().message(errno)}; }

Error not_a_file() {
    return {ErrorCode::invalid_argument, "it is a folder or a device; name a file"};
}

Result<> write_file(const fs::path& file, const std::function<Result<>(std::ostream&)>& write) {
    std::ofstream stream(file, std::ios::binary);
    if (!stream) return last_system_error();
    if (auto written = write(stream); !written) return written;
    stream.close();
    if (!stream) return last_system_error();
    return {};
}

}  // namespace

std::string in_quotes(const fs::path& file) {
    const std::u8string text = file.u8string();
    return '"' + std::string(text.begin(), text.end()) + '"';
}

Result<std::ifstream> open_to_read(const fs::path& file) {
    std::error_code failure;
    const fs::file_type type = fs::status(file, failure).type();
    if (type == fs::file_type::not_found)
        return Error{ErrorCode::not_found, "there is no such file"};
    if (failure) return Error{ErrorCode::io, failure.message()};
    if (type != fs::file_type::regular) return not_a_file();
    std::ifstream stream(file, std::ios::binary);
    if (!stream) return last_system_error();
    return stream;
}

Result<> replace_file(const fs::path& file, const std::function<Result<>(std::ostream&)>& write) {
    std::error_code failure;
    // Through a link, it is the file at the far end that is meant.
    const fs::path target = fs::weakly_canonical(file, failure);
    if (failure) return Error{ErrorCode::io, failure.message()};
    if (fs::exists(target, failure) && !fs::is_regular_file(target, failure)) return not_a_file();
    if (target.has_parent_path() && !fs::is_directory(target.parent_path(), failure)) {
        return Error{ErrorCode::not_found, "there is no folder " + in_quotes(target.parent_path())};
    }

    const fs::path draft =
        target.parent_path() / ("karst-" + std::to_string(std::random_device()()) + ".partial");
    Result<> done = write_file(draft, write);
    if (done) {
        fs::rename(draft, target, failure);
        if (failure) done = Error{ErrorCode::io, failure.message()};
    }
    if (!done) fs::remove(draft, failure);
    return done;
}

}  // namespace karst::formats
