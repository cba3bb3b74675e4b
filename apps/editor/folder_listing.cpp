#include "editor/folder_listing.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "scene/user_text.hpp"

namespace karst::editor {
namespace {

bool has_extension(const std::filesystem::path& file, std::initializer_list<std::string_view> all) {
    return std::ranges::count(all, lower_case(text_of(file.extension()))) > 0;
}

}  // namespace

Result<std::vector<FolderEntry>> list_folder(const std::filesystem::path& folder) {
    std::vector<FolderEntry> entries;
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(folder, failure);
         !failure && entry != end(entry); entry.increment(failure)) {
        std::error_code ignored;
        if (entry->is_directory(ignored)) {
            entries.push_back({entry->path().filename(), true});
        } else if (entry->is_regular_file(ignored)) {
            entries.push_back({entry->path().filename(), false, entry->file_size(ignored)});
        }
    }
    if (failure)
        return Error{ErrorCode::io,
                     "cannot read the folder " + printable_path(folder) + ": " + failure.message()};
    std::ranges::sort(entries, {}, [](const FolderEntry& entry) {
        return std::tuple(!entry.is_folder, lower_case(text_of(entry.name)), text_of(entry.name));
    });
    return entries;
}

std::filesystem::path typed_path(std::string_view text, const std::filesystem::path& folder) {
    if (text.size() >= 2 && text.front() == '"' && text.back() == '"')
        text = text.substr(1, text.size() - 2);
    const bool is_at_home = (text == "~" || text.starts_with("~/")) && !home_folder().empty();
    const std::filesystem::path path =
        is_at_home ? home_folder() / path_from_text(text.substr(text == "~" ? 1 : 2))
                   : folder / path_from_text(text);
    std::error_code ignored;
    const std::filesystem::path whole = absolute(path, ignored).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
}

std::filesystem::path home_folder() {
    for (const char* variable : {"HOME", "USERPROFILE"}) {
        if (const char* home = std::getenv(variable); home != nullptr && *home != '\0') return home;
    }
    return {};
}

std::string text_of(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

bool is_scene_file(const std::filesystem::path& file) { return has_extension(file, {".toml"}); }

bool is_image_file(const std::filesystem::path& file) {
    return has_extension(file, {".png", ".jpg", ".jpeg"});
}

bool is_heightmap_file(const std::filesystem::path& file) {
    return is_image_file(file) || has_extension(file, {".tif", ".tiff", ".asc", ".hgt", ".zip",
                                                       ".exr", ".raw", ".r8", ".r16", ".r32"});
}

}  // namespace karst::editor
