#include "files.hpp"

#include <algorithm>

#include "disk/atomic_file.hpp"

namespace karst::formats {
namespace {

namespace fs = std::filesystem;

Error not_a_file() {
    return {ErrorCode::invalid_argument, "it is a folder or a device; name a file"};
}

}  // namespace

std::string in_quotes(const fs::path& file) {
    const std::u8string text = file.u8string();
    return '"' + std::string(text.begin(), text.end()) + '"';
}

Error damaged(std::string cause) { return {ErrorCode::corrupt_data, std::move(cause)}; }

Error export_failure(const fs::path& file, const Error& error) {
    return {error.code, "cannot export to " + in_quotes(file) + ": " + error.message};
}

std::u8string lower_case_extension(const fs::path& file) {
    std::u8string extension = file.extension().u8string();
    for (char8_t& letter : extension) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char8_t>(letter - 'A' + 'a');
    }
    return extension;
}

Result<std::ifstream> open_to_read(const fs::path& file) {
    std::error_code failure;
    const fs::file_type type = fs::status(file, failure).type();
    if (type == fs::file_type::not_found)
        return Error{ErrorCode::not_found, "there is no such file"};
    if (failure) return Error{ErrorCode::io, failure.message()};
    if (type != fs::file_type::regular) return not_a_file();
    std::ifstream stream(file, std::ios::binary);
    if (!stream) return disk::last_error();
    return stream;
}

std::streamoff length_of(std::istream& file) {
    const std::streamoff length = file.seekg(0, std::ios::end).tellg();
    file.seekg(0);
    return std::max<std::streamoff>(length, 0);
}

Result<std::string> read_file(const fs::path& file) {
    constexpr std::uintmax_t max_bytes = INT32_MAX;
    auto stream = open_to_read(file);
    if (!stream) return stream.error();
    std::error_code failure;
    const std::uintmax_t size = fs::file_size(file, failure);
    if (failure) return Error{ErrorCode::io, failure.message()};
    if (size > max_bytes) {
        return Error{ErrorCode::too_large, "it has " + std::to_string(size) +
                                               " bytes; the limit is " + std::to_string(max_bytes)};
    }
    std::string content(static_cast<std::size_t>(size), '\0');
    if (!stream->read(content.data(), std::ssize(content))) return disk::last_error();
    return content;
}

Result<> replace_file(const fs::path& file, const std::function<Result<>(std::ostream&)>& write) {
    return disk::write_atomically(file, disk::IfExists::replace, [&](const fs::path& draft) {
        return disk::fill_draft(draft, write);
    });
}

}  // namespace karst::formats
