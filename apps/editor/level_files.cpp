#include "editor/level_files.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "disk/atomic_file.hpp"
#include "editor/level.hpp"
#include "scene/user_text.hpp"

namespace karst::editor {
namespace {

namespace fs = std::filesystem;

/// Whether it has the mark of a save that was written whole, and nothing that a save has not.
bool is_staged_save(const fs::path& folder) {
    if (!fs::is_directory(fs::symlink_status(folder)) || !fs::exists(folder / "whole"))
        return false;
    constexpr std::array<std::string_view, 4> parts = {"whole", "scene", "sculpting", "old"};
    return std::ranges::all_of(fs::directory_iterator(folder), [&](const fs::path& entry) {
        return std::ranges::count(parts, entry.filename().string()) != 0;
    });
}

/// The first such name that is free, or has a save that was cut short.
fs::path staging_folder_of(const fs::path& file) {
    fs::path folder = fs::path(file) += ".saving";
    for (int number = 2; disk::is_taken(folder) && !is_staged_save(folder); ++number)
        folder = fs::path(file) += fmt::format(".saving{}", number);
    return folder;
}

fs::path folder_of(const fs::path& file) {
    return fs::weakly_canonical(fs::absolute(file)).parent_path();
}

void sync(const fs::path& path) {
    if (const std::error_code failure = disk::sync(path))
        throw fs::filesystem_error("sync", path, failure);
}

/// Each step can be repeated.
void move_into_place(const fs::path& file) {
    const fs::path staged = staging_folder_of(file);
    const fs::path sculpting = sculpting_folder_of(file);
    if (!fs::exists(staged)) return;
    if (fs::exists(staged / "sculpting")) {
        if (fs::exists(sculpting)) fs::rename(sculpting, staged / "old");
        fs::rename(staged / "sculpting", sculpting);
    }
    if (fs::exists(staged / "scene")) fs::rename(staged / "scene", fs::weakly_canonical(file));
    if (fs::is_directory(sculpting) && fs::is_empty(sculpting)) fs::remove(sculpting);
    sync(file.parent_path());
    sync(folder_of(file));
    fs::remove_all(staged / "old");  // Before the mark, by which the folder is known.
    fs::remove_all(staged);
}

/// Whether a scene reads it as a volume's sculpting.
bool is_sculpting(const fs::path& within) {
    return std::distance(within.begin(), within.end()) == 2 && within.extension() == ".edits";
}

/// Whether a save gives that name: all.edits or tile_X_Z.edits.
bool has_own_name(const fs::path& file) {
    const std::u8string stem = file.stem().u8string();
    return stem == u8"all" || (stem.starts_with(u8"tile_") &&
                               stem.find_first_not_of(u8"-_0123456789", 5) == stem.npos);
}

/// What the user has put there, such as a note for version control. Their own edits are among what
/// is saved, and get a name under which they are not read again.
void keep_other_files(const fs::path& from, const fs::path& to) {
    if (!fs::exists(from)) return;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(from)) {
        fs::path within = entry.path().lexically_relative(from);
        if (entry.is_directory() && !entry.is_symlink()) continue;
        if (is_sculpting(within)) {
            if (has_own_name(within)) continue;
            while (disk::is_taken(from / within)) within += ".old";
        }
        fs::create_directories((to / within).parent_path());
        fs::copy(entry.path(), to / within, fs::copy_options::copy_symlinks);
    }
}

Result<> stage(const fs::path& folder, const fs::path& file, const LevelFiles& files) {
    fs::create_directories(folder / "sculpting");
    keep_other_files(sculpting_folder_of(file), folder / "sculpting");
    for (const auto& [name, bytes] : files.sculpting) {
        const fs::path edits = folder / "sculpting" / name;
        fs::create_directories(edits.parent_path());
        const std::string_view content(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        if (Result<> written = disk::fill_draft(edits, content); !written) return written;
    }
    if (Result<> written = disk::fill_draft(folder / "scene", files.text); !written) return written;
    return disk::fill_draft(folder / "whole", "");
}

Error cannot_save(const fs::path& file, const std::string& cause) {
    return {ErrorCode::io, fmt::format("cannot save {}: {}", printable_path(file), cause)};
}

template <class Work>
Result<> on_disk(const fs::path& file, Work&& work) {
    try {
        work();
        return {};
    } catch (const fs::filesystem_error& failure) {
        return cannot_save(file, failure.code().message());
    }
}

/// The text of each key that names a file, with its place.
void find_files(const scene::TomlValue& table, const Place& place, const fs::path& folder,
                std::vector<std::pair<Place, std::string>>& found) {
    constexpr std::array<std::string_view, 7> not_files = {"name",      "material",  "fill", "tag",
                                                           "sculpting", "generator", "group"};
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

std::optional<std::string> scene_text_in(const fs::path& file) {
    constexpr std::uintmax_t most = 1 << 24;
    std::error_code failure;
    const std::uintmax_t size = fs::file_size(file, failure);
    if (failure) return {};
    std::string text(static_cast<std::size_t>(std::min(size, most)), '\0');
    std::ifstream stream(file, std::ios::binary);
    return stream.read(text.data(), std::ssize(text)) ? std::optional(text) : std::nullopt;
}

bool would_replace_level(const fs::path& file) {
    return disk::is_taken(file) || disk::is_taken(sculpting_folder_of(file));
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
        const TableStep last = place.back();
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
    Result<> staged;
    Result<> done = on_disk(file, [&] {
        move_into_place(file);
        if (fs::is_directory(file))
            throw fs::filesystem_error("save", file,
                                       std::make_error_code(std::errc::is_a_directory));
        staged = disk::write_atomically(
            staging_folder_of(file), disk::IfExists::refuse,
            [&](const fs::path& draft) { return stage(draft, file, files); });
        if (staged) move_into_place(file);
    });
    return staged ? done : cannot_save(file, staged.error().message);
}

Result<> finish_interrupted_save(const fs::path& file) {
    return on_disk(file, [&] { move_into_place(file); });
}

}  // namespace karst::editor
