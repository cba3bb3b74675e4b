#include "sandbox/edit/studio.hpp"

#include <algorithm>

namespace karst::sandbox::edit {

WorldPos Studio::ahead() {
    const Camera& camera = navigator.camera();
    const auto hit = desk.world().ray({camera.eye, camera.forward()});
    return hit && *hit && (*hit)->distance > 0 ? (*hit)->point
                                               : camera.eye + camera.forward() * navigator.focus();
}

void Studio::frame_selection() {
    if (desk.things().empty()) return;
    if (const Thing* thing = desk.selected()) {
        navigator.frame(thing->box);
        return;
    }
    Bounds all = desk.things()[0].box;
    for (const Thing& thing : desk.things()) {
        const auto& [min, max] = thing.box;
        if (!thing.moves()) continue;
        all = {
            {std::min(all.min.x, min.x), std::min(all.min.y, min.y), std::min(all.min.z, min.z)},
            {std::max(all.max.x, max.x), std::max(all.max.y, max.y), std::max(all.max.z, max.z)}};
    }
    navigator.frame(all);
}

void Studio::ask_to_quit() {
    desk.finish_work();
    wishes_to_quit = desk.level().is_saved();
    if (!wishes_to_quit) dialog = Dialog::quit;
}

void Studio::add(Addition what) {
    if (!add_thing(desk, what, ahead()) || desk.selected() == nullptr) return;
    toolbox.chosen = what == Addition::tiles ? Toolbox::tiles : Toolbox::move;
    if (desk.selected()->type == "terrain" || !desk.selected()->moves()) frame_selection();
}

bool Studio::import(const std::filesystem::path& file, WorldPos at, bool again) {
    if (again) return import_again(desk, *desk.selected(), file);
    if (!import_file(desk, file, at)) return false;
    toolbox.chosen = Toolbox::move;
    frame_selection();
    return true;
}

}  // namespace karst::sandbox::edit
