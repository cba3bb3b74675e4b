#pragma once

#include "sandbox/edit/actions.hpp"
#include "sandbox/edit/clouds.hpp"
#include "sandbox/edit/editor_camera.hpp"
#include "sandbox/edit/level_commands.hpp"
#include "sandbox/edit/sky_section.hpp"
#include "sandbox/edit/toolbox.hpp"

namespace karst::sandbox::edit {

/// The editor's state, and the commands that keys, menus and dialogs share.
struct EditorState {
    EditorState(Level level, LevelToEdit::Origin origin, const Camera& camera)
        : context(std::move(level)), navigator(camera), commands(context, origin) {}

    /// The ground in the middle of the picture, or else a place ahead.
    WorldPos ahead();
    /// All things, if none is selected.
    void frame_selection();
    void add(Addition what);
    /// With `again`, into the selection.
    bool import(const std::filesystem::path& file, WorldPos at, bool again);
    void ask_to_import();
    void play_from_camera();
    /// Whether a dialog is open, or about to be.
    bool is_asking() const {
        return context.file_request || context.asks_to_erode ||
               commands.question() != LevelCommands::Question::none;
    }

    EditorContext context;
    EditorCamera navigator;
    Toolbox toolbox{context};
    CloudPreview clouds;
    SkySection sky;
    LevelCommands commands;
    bool wishes_to_play = false;
    std::optional<WorldPos> play_from;  ///< In place of the level's spawn, for that once.
};

}  // namespace karst::sandbox::edit
