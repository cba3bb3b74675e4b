#pragma once

#include "sandbox/edit/erosion_dialog.hpp"

namespace karst::sandbox::edit {

/// Shows the file browser, or else the question of the level's commands or the erosion's. Escape
/// closes the menu or the dialog that lies on top.
class Dialogs {
public:
    explicit Dialogs(EditorState& editor_state)
        : context_(editor_state.context),
          commands_(editor_state.commands),
          erosion_(editor_state) {}

    void show();
    /// What is asked, once the answer can be given; else empty.
    const std::string& question() const { return question_; }

private:
    void show_browser(bool escapes);
    void show_question(bool escapes);
    void show_new_level();
    void show_heightmap_choice();
    void show_unsaved();
    void show_changed_on_disk();

    EditorContext& context_;
    LevelCommands& commands_;
    ErosionDialog erosion_;
    std::optional<FileBrowser> browser_;
    int request_number_ = 0;  ///< Keeps each browser's widgets apart from the last one's.
    editor::NewLevelDef new_level_;
    int ground_ = static_cast<int>(new_level_.preset);  ///< A preset, or past them a heightmap.
    std::string question_;
    bool is_shown_ = false;
};

}  // namespace karst::sandbox::edit
