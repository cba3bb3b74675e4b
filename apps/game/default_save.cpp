#include "game/default_save.hpp"

#include <algorithm>
#include <fstream>
#include <vector>

#include <fmt/format.h>
#include <karst/world.hpp>

#include "disk/atomic_file.hpp"
#include "game/generators.hpp"
#include "game/own_files.hpp"
#include "scene/user_text.hpp"

namespace karst::game {
namespace {

namespace fs = std::filesystem;

/// Says which scene the save NAME.save is of. It lies beside that as NAME.scene, and has the hash
/// of the scene's ground, a line break, and the scene's path.
struct SceneNote {
    fs::path file;
    std::string ground;
    fs::path scene;
};

std::string text_of_path(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

/// Of scenes with that file name, the one that was opened last first.
std::vector<SceneNote> notes_in(const fs::path& folder, const fs::path& file_name) {
    std::vector<SceneNote> notes;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure); !failure && entry != end(entry);
         entry.increment(failure)) {
        if (entry->path().extension() != ".scene") continue;
        SceneNote note{entry->path()};
        std::ifstream in(note.file, std::ios::binary);
        std::string scene;
        std::getline(std::getline(in, note.ground), scene, '\0');
        note.scene = path_from_text(scene);
        if (note.scene.filename() == file_name) notes.push_back(std::move(note));
    }
    std::ranges::sort(notes, std::greater(), [&](const SceneNote& note) {
        return fs::last_write_time(note.file, failure);
    });
    return notes;
}

/// The name that a scene's first save gets, less its extension.
fs::path first_name(const fs::path& stem, const fs::path& scene) {
    // Not std::hash, which may change with the next build.
    std::uint32_t hash = 0;
    for (const char8_t letter : scene.u8string()) hash = hash * 65599 + letter;
    return fs::path(stem).concat(fmt::format("-{:08x}", hash));
}

fs::path choose_note(const fs::path& first, const fs::path& scene, const std::string& ground) {
    const std::vector<SceneNote> notes = notes_in(first.parent_path(), scene.filename());
    std::error_code ignored;
    for (const SceneNote& note : notes) {
        if (note.scene == scene && note.ground == ground) return note.file;
    }
    fs::path own = fs::path(first).concat(".scene");
    if (!exists(own, ignored) && exists(fs::path(first).concat(".save"), ignored)) return own;
    for (const SceneNote& note : notes) {
        // One that merely cannot be read may still be there.
        const bool has_moved = status(note.scene, ignored).type() == fs::file_type::not_found;
        if (has_moved && note.ground == ground) return note.file;
    }
    for (const SceneNote& note : notes) {
        if (note.scene == scene) return note.file;
    }
    for (int number = 2; exists(own, ignored); ++number)
        own = fs::path(first).concat(fmt::format("-{}.scene", number));
    return own;
}

}  // namespace

Result<std::string> default_save(const fs::path& file, const Layout& layout) {
    const Result<fs::path> folder = own_folder("saves");
    if (!folder) return folder.error();
    const Result<World> world = World::create(
        layout, {.visuals = false, .collision = false, .generators = built_in_generators()});
    if (!world) return world.error();
    const std::string ground = fmt::format("{:016x}", world->hash());
    std::error_code ignored;
    const fs::path scene = weakly_canonical(absolute(file, ignored), ignored);

    fs::path note = choose_note(first_name(*folder / file.stem(), scene), scene, ground);
    const std::string text = ground + '\n' + text_of_path(scene);
    if (const Result<> written = disk::write_file(note, disk::IfExists::replace, text); !written) {
        return Error{ErrorCode::io,
                     "cannot write " + printable_path(note) + ": " + written.error().message};
    }
    return text_of_path(note.replace_extension(".save"));
}

Result<std::string> default_save_of_built_in(const std::string& name) {
    const Result<fs::path> folder = own_folder("saves");
    if (!folder) return folder.error();
    return text_of_path(*folder / (name + ".save"));
}

}  // namespace karst::game
