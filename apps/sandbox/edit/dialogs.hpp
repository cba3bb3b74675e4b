#pragma once

#include "sandbox/edit/editor_state.hpp"

namespace karst::sandbox::edit {

/// Shows the dialog that the studio asks for.
class Dialogs {
public:
    explicit Dialogs(EditorState& editor_state) : editor_state_(editor_state) {}

    void show();
    /// Whether what is typed now reaches the path.
    bool takes_text() const { return takes_text_; }

private:
    std::filesystem::path ask_for_path(const char* question);
    // These give whether they are finished.
    bool show_import();
    bool show_save_as();
    bool show_quit();

    EditorState& editor_state_;
    EditorState::Dialog shown_ = EditorState::Dialog::none;
    std::string path_;
    bool takes_text_ = false, wants_focus_ = false;
};

}  // namespace karst::sandbox::edit
