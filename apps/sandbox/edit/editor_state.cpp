#include "sandbox/edit/editor_state.hpp"

#include <algorithm>
#include <karst/import.hpp>

#include "sandbox/edit/stamp_folder.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox::edit {

WorldPos EditorState::ahead() {
    const Camera& camera = navigator.camera();
    const QueryFilter shown{.volumes = context.shown_volumes().value_or(std::vector<VolumeId>{})};
    const auto hit = context.world().ray({camera.eye, navigator.aim()}, shown);
    return hit && *hit && (*hit)->distance > 0 ? (*hit)->point
                                               : camera.eye + navigator.aim() * navigator.focus();
}

void EditorState::frame_selection() {
    const bool is_all = context.selection().empty();
    std::optional<Bounds> all;
    for (const SceneItem& thing : is_all ? context.things() : context.selection()) {
        if (!is_all || (thing.moves() && !thing.is_hidden))
            all = editor::joined(all.value_or(thing.box), thing.box);
    }
    if (all) navigator.frame(*all);
}

void EditorState::play_from_camera() {
    context.finish_work();
    const WorldPos eye = navigator.camera().eye;
    const auto under = context.world().ray({eye, {0, -1, 0}, 1e5});
    const bool has_floor = (under && *under) || context.text().scene().ground;
    // A camera that looks on from beside the level has nothing to stand on.
    play_from = has_floor ? eye : ahead() + Vec3{.y = 2};
    wishes_to_play = true;
}

void EditorState::add(Addition what) {
    if (!add_thing(context, what, ahead()) || context.selected() == nullptr) return;
    toolbox.chosen = what == Addition::tiles ? Toolbox::tiles : Toolbox::move;
    if (context.selected()->type == "terrain" || !context.selected()->moves()) frame_selection();
}

void EditorState::ask_to_import() {
    using Path = std::filesystem::path;
    const auto stamp = [this](const Path& file) {
        toolbox.chosen = Toolbox::build;
        return context.conclude(load_stamp(toolbox.brush, file),
                                "Stamping " + printable_path(file.filename()));
    };
    const auto is_ground = [](const Path& file) {
        return editor::is_heightmap_file(file) || is_mesh_file(file) || is_stamp_file(file);
    };
    context.file_request = {
        .title = "Import which file?",
        .lists = is_ground,
        .actions = {
            {"Import", [this](const Path& file) { return import(file, ahead(), false); }},
            {"Into the selection", [this](const Path& file) { return import(file, {}, true); },
             [this](const Path& file) { return takes_file(context.selected(), file); }},
            {"As a stamp", stamp, is_mesh_file}}};
}

bool EditorState::import(const std::filesystem::path& file, WorldPos at, bool again) {
    if (is_stamp_file(file)) return toolbox.paste_stamp(file);
    if (again) return import_again(context, *context.selected(), file);
    if (!import_file(context, file, at)) return false;
    toolbox.chosen = Toolbox::move;
    frame_selection();
    return true;
}

}  // namespace karst::sandbox::edit
