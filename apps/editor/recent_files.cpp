#include "editor/recent_files.hpp"

#include <fstream>

#include "disk/atomic_file.hpp"
#include "disk/text.hpp"
#include "editor/folder_listing.hpp"
#include "scene/user_text.hpp"

namespace karst::editor {
namespace {

std::vector<std::filesystem::path> listed_files(const std::filesystem::path& list) {
    std::vector<std::filesystem::path> files;
    std::ifstream stream(list, std::ios::binary);
    for (std::string line; files.size() < max_recent_files && std::getline(stream, line);) {
        if (line.ends_with('\r')) line.pop_back();
        if (const Result<std::string_view> text = disk::as_text(line); text && !text->empty())
            files.push_back(path_from_text(*text));
    }
    return files;
}

}  // namespace

std::vector<std::filesystem::path> recent_files(const std::filesystem::path& list) {
    std::vector<std::filesystem::path> files = listed_files(list);
    std::erase_if(files, [](const std::filesystem::path& file) {
        std::error_code ignored;
        return !is_regular_file(file, ignored);
    });
    return files;
}

Result<> add_recent_file(const std::filesystem::path& list, const std::filesystem::path& file) {
    std::error_code ignored;
    const std::filesystem::path whole = weakly_canonical(absolute(file, ignored), ignored);
    if (text_of(whole).find_first_of("\r\n") != std::string::npos) return {};
    // Those on a disk that is away for now keep their place.
    std::vector<std::filesystem::path> files = listed_files(list);
    std::erase(files, whole);
    files.insert(files.begin(), whole);
    files.resize(std::min(files.size(), max_recent_files));
    std::string text;
    for (const std::filesystem::path& recent : files) text += text_of(recent) + '\n';
    return disk::write_file(list, disk::IfExists::replace, text);
}

}  // namespace karst::editor
