#pragma once

#include "sandbox/edit/actions.hpp"
#include "sandbox/edit/clouds.hpp"
#include "sandbox/edit/editor_camera.hpp"
#include "sandbox/edit/toolbox.hpp"

namespace karst::sandbox::edit {

/// The editor's state, and the commands that keys, menus and dialogs share.
struct EditorState {
    enum class Dialog { none, import, save_as, quit };

    EditorState(Level level, const Camera& camera) : context(std::move(level)), navigator(camera) {}

    /// The ground in the middle of the picture, or else a place ahead.
    WorldPos ahead();
    /// All things, if none is selected.
    void frame_selection();
    void add(Addition what);
    /// With `again`, into the selection.
    bool import(const std::filesystem::path& file, WorldPos at, bool again);
    void ask_to_quit();
    bool save() { return context.save_as(std::filesystem::path(context.text().file())); }

    EditorContext context;
    EditorCamera navigator;
    Toolbox toolbox{context};
    CloudPreview clouds;
    Dialog dialog = Dialog::none;
    bool confirms = false;  ///< Enter was pressed in this frame.
    bool wishes_to_play = false, wishes_to_quit = false;
};

}  // namespace karst::sandbox::edit
