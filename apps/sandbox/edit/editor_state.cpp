#include "sandbox/edit/editor_state.hpp"

#include <algorithm>

namespace karst::sandbox::edit {

WorldPos EditorState::ahead() {
    const Camera& camera = navigator.camera();
    const QueryFilter shown{.volumes = context.shown_volumes().value_or(std::vector<VolumeId>{})};
    const auto hit = context.world().ray({camera.eye, camera.forward()}, shown);
    return hit && *hit && (*hit)->distance > 0 ? (*hit)->point
                                               : camera.eye + camera.forward() * navigator.focus();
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

void EditorState::ask_to_quit() {
    context.finish_work();
    wishes_to_quit = context.level().is_saved();
    if (!wishes_to_quit) dialog = Dialog::quit;
}

void EditorState::add(Addition what) {
    if (!add_thing(context, what, ahead()) || context.selected() == nullptr) return;
    toolbox.chosen = what == Addition::tiles ? Toolbox::tiles : Toolbox::move;
    if (context.selected()->type == "terrain" || !context.selected()->moves()) frame_selection();
}

bool EditorState::import(const std::filesystem::path& file, WorldPos at, bool again) {
    if (again) return import_again(context, *context.selected(), file);
    if (!import_file(context, file, at)) return false;
    toolbox.chosen = Toolbox::move;
    frame_selection();
    return true;
}

}  // namespace karst::sandbox::edit
