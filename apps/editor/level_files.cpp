#include "editor/level_files.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <fstream>

#include "disk/sync.hpp"
#include "editor/level.hpp"
#include "scene/user_text.hpp"

namespace karst::editor {
namespace {

namespace fs = std::filesystem;

fs::path staging_folder_of(fs::path file) { return file += ".saving"; }

fs::path folder_of(const fs::path& file) {
    return fs::weakly_canonical(fs::absolute(file)).parent_path();
}

void write_whole(const fs::path& file, ByteView bytes) {
    fs::create_directories(file.parent_path());
    std::ofstream stream(file, std::ios::binary);
    stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    stream.close();
    if (!stream)
        throw fs::filesystem_error("write", file, std::make_error_code(std::errc::io_error));
}

void sync(const fs::path& path) {
    if (const std::error_code failure = disk::sync(path))
        throw fs::filesystem_error("sync", path, failure);
}

void sync_all_in(const fs::path& folder) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (!entry.is_symlink()) sync(entry.path());
    }
    sync(folder);
}

/// Each step can be repeated.
void move_into_place(const fs::path& file) {
    const fs::path staged = staging_folder_of(file);
    const fs::path sculpting = sculpting_folder_of(file);
    if (fs::exists(staged / "whole")) {
        if (fs::exists(staged / "sculpting")) {
            if (fs::exists(sculpting)) fs::rename(sculpting, staged / "old");
            fs::rename(staged / "sculpting", sculpting);
        }
        if (fs::exists(staged / "scene")) fs::rename(staged / "scene", fs::weakly_canonical(file));
        if (fs::exists(sculpting) && fs::is_empty(sculpting)) fs::remove(sculpting);
        sync(file.parent_path());
        sync(folder_of(file));
    }
    fs::remove_all(staged);
}

/// What the user has put there, such as a note for version control.
void keep_other_files(const fs::path& from, const fs::path& to) {
    if (!fs::exists(from)) return;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(from)) {
        if (entry.is_directory() || entry.path().extension() == ".edits") continue;
        const fs::path copy = to / entry.path().lexically_relative(from);
        fs::create_directories(copy.parent_path());
        fs::copy(entry.path(), copy, fs::copy_options::copy_symlinks);
    }
}

template <class Work>
Result<> on_disk(const fs::path& file, Work&& work) {
    try {
        work();
        return {};
    } catch (const fs::filesystem_error& failure) {
        return Error{ErrorCode::io, fmt::format("cannot save {}: {}", printable_path(file),
                                                failure.code().message())};
    }
}

/// The text of each key that names a file, with its place.
void find_files(const scene::TomlValue& table, const Place& place, const fs::path& folder,
                std::vector<std::pair<Place, std::string>>& found) {
    constexpr std::array<std::string_view, 6> not_files = {"name", "material",  "fill",
                                                           "tag",  "sculpting", "generator"};
    for (const scene::TomlValue& item : table.items) {
        Place own = place;
        if (table.type == scene::TomlValue::Type::list) {
            own.back().index = static_cast<int>(&item - table.items.data());
        } else {
            own.push_back({item.key});
        }
        find_files(item, own, folder, found);
        std::error_code ignored;
        const fs::path file = portable_path(item.text);
        if (file.has_extension() && file.is_relative() &&
            std::ranges::count(not_files, item.key) == 0 &&
            fs::is_regular_file(folder / file, ignored))
            found.emplace_back(own, item.text);
    }
}

}  // namespace

fs::path sculpting_folder_of(const fs::path& file) {
    return fs::path(file).replace_extension(".sculpt");
}

std::string folder_name_for(std::string_view volume) {
    std::string name = lower_case(volume.substr(0, 40));
    std::ranges::replace_if(
        name, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-'; }, '_');
    if (name == volume) return name;
    std::uint32_t hash = 2'166'136'261;  // FNV-1a, which is the same everywhere.
    for (const char letter : volume)
        hash = (hash ^ static_cast<unsigned char>(letter)) * 16'777'619;
    return fmt::format("{}.{:08x}", name, hash);
}

std::string relative_name(const fs::path& file, const fs::path& folder) {
    std::error_code ignored;
    const fs::path whole = fs::absolute(file, ignored);
    const std::u8string name =
        fs::proximate(whole, fs::absolute(folder / ".", ignored), ignored).generic_u8string();
    return {name.begin(), name.end()};
}

Result<> move_paths(Document& document, const fs::path& from, const fs::path& to) {
    std::vector<std::pair<Place, std::string>> files;
    Result<> done = on_disk(to, [&] {
        if (folder_of(from) != folder_of(to))
            find_files(*document.find({}), {}, from.parent_path(), files);
    });
    for (auto& [place, name] : files) {
        const Turn last = place.back();
        place.pop_back();
        const std::string moved =
            relative_name(from.parent_path() / portable_path(name), to.parent_path());
        if (last.index < 0) {
            if (done) done = document.set(place, last.key, moved);
            continue;
        }
        std::vector<std::string> names;
        for (const scene::TomlValue& item : document.find(place, last.key)->items)
            names.push_back(item.text);
        names[last.index] = moved;
        if (done) done = document.set(place, last.key, names);
    }
    return done;
}

Result<> write_level(const fs::path& file, const LevelFiles& files) {
    if (file.extension() != ".toml")
        return Error{.message = "a scene's name must end in .toml, which " + printable_path(file) +
                                " does not"};
    return on_disk(file, [&] {
        move_into_place(file);
        if (fs::is_directory(file))
            throw fs::filesystem_error("save", file,
                                       std::make_error_code(std::errc::is_a_directory));
        const fs::path staged = staging_folder_of(file);
        fs::create_directory(staged);
        fs::create_directory(staged / "sculpting");
        keep_other_files(sculpting_folder_of(file), staged / "sculpting");
        for (const auto& [name, bytes] : files.sculpting)
            write_whole(staged / "sculpting" / name, bytes);
        write_whole(staged / "scene", std::as_bytes(std::span(files.text)));
        sync_all_in(staged);
        write_whole(staged / "whole", {});
        sync(staged);
        move_into_place(file);
    });
}

Result<> finish_interrupted_save(const fs::path& file) {
    return on_disk(file, [&] {
        if (fs::exists(staging_folder_of(file) / "whole")) move_into_place(file);
    });
}

}  // namespace karst::editor
