#pragma once

#include "sandbox/edit/editor_state.hpp"

namespace karst::sandbox::edit {

/// The buttons along the top: the menus, the tools and Play. They wrap in a narrow window.
class MenuBar {
public:
    explicit MenuBar(EditorState& editor_state)
        : editor_state_(editor_state), context_(editor_state.context) {}

    /// In points.
    static float height();
    /// Into a window of that height.
    void show();

private:
    void show_file_menu();
    void show_recent_files();
    void show_edit_menu();
    void show_add_menu();
    void show_view_menu();
    void show_history();

    EditorState& editor_state_;
    EditorContext& context_;
    std::vector<std::filesystem::path> recent_files_;
};

}  // namespace karst::sandbox::edit
