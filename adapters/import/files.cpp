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

std::string utf8(const fs::path& file) {
    const std::u8string text = file.u8string();
    return {text.begin(), text.end()};
}

fs::path path_of(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

std::string in_quotes(const fs::path& file) {
    std::string text = utf8(file);
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
    return '"' + text + '"';
}

std::string in_one_line(std::string_view text) {
    std::string line(text.substr(0, 200));
    std::ranges::replace_if(line, [](char c) { return c < ' ' || c > '~'; }, ' ');
    return line.erase(line.find_last_not_of(' ') + 1);
}

std::string lower_case(std::string text) {
    for (char& letter : text) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return text;
}

Error damaged(std::string cause) { return {ErrorCode::corrupt_data, std::move(cause)}; }

Error export_failure(const fs::path& file, const Error& error) {
    return {error.code, "cannot export to " + in_quotes(file) + ": " + error.message};
}

std::u8string lower_case_extension(const fs::path& file) {
    const std::string extension = lower_case(utf8(file.extension()));
    return {extension.begin(), extension.end()};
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
