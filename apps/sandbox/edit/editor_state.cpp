#include "sandbox/edit/editor_state.hpp"

#include <algorithm>

namespace karst::sandbox::edit {

WorldPos EditorState::ahead() {
    const Camera& camera = navigator.camera();
    const auto hit = context.world().ray({camera.eye, camera.forward()});
    return hit && *hit && (*hit)->distance > 0 ? (*hit)->point
                                               : camera.eye + camera.forward() * navigator.focus();
}

void EditorState::frame_selection() {
    if (context.things().empty()) return;
    if (const SceneItem* thing = context.selected()) {
        navigator.frame(thing->box);
        return;
    }
    Bounds all = context.things()[0].box;
    for (const SceneItem& thing : context.things()) {
        const auto& [min, max] = thing.box;
        if (!thing.moves()) continue;
        all = {
            {std::min(all.min.x, min.x), std::min(all.min.y, min.y), std::min(all.min.z, min.z)},
            {std::max(all.max.x, max.x), std::max(all.max.y, max.y), std::max(all.max.z, max.z)}};
    }
    navigator.frame(all);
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
