#include "sandbox/edit/stamp_folder.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <karst/import.hpp>

#include "game/own_files.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox::edit {
namespace {

constexpr std::string_view stamps_folder = "stamps", stamp_extension = ".stamp";

}  // namespace

bool is_stamp_file(const std::filesystem::path& file) {
    return file.extension() == stamp_extension;
}

std::vector<std::filesystem::path> kept_stamps() {
    std::vector<std::filesystem::path> files;
    const Result<std::filesystem::path> state = game::state_folder();
    if (!state) return files;
    std::error_code failure;
    for (std::filesystem::directory_iterator it(*state / stamps_folder, failure), end;
         !failure && it != end; it.increment(failure)) {
        if (is_stamp_file(it->path())) files.push_back(it->path());
    }
    std::ranges::sort(files, {}, [](const std::filesystem::path& file) { return file.stem(); });
    return files;
}

Result<std::filesystem::path> keep_stamp(const RegionCopy& copy, std::string name) {
    Result<std::filesystem::path> folder = game::own_folder(stamps_folder);
    if (!folder) return folder;
    const auto is_reserved = [](char c) {
        return std::string_view("/\\:*?\"<>|").find(c) != std::string_view::npos;
    };
    std::ranges::replace_if(name, is_reserved, '-');
    if (name.empty()) name = "stamp";
    std::filesystem::path file =
        *folder / path_from_text(fmt::format("{}{}", name, stamp_extension));
    std::error_code ignored;
    for (int number = 2; exists(file, ignored); ++number)
        file = *folder / path_from_text(fmt::format("{} {}{}", name, number, stamp_extension));
    if (auto written = export_stamp(copy, file); !written) return written.error();
    return file;
}

}  // namespace karst::sandbox::edit
