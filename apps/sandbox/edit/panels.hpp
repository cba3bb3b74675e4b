#pragma once

#include "sandbox/edit/editor_state.hpp"
#include "sandbox/edit/form.hpp"
#include "sandbox/edit/menu_bar.hpp"
#include "sandbox/edit/outline.hpp"

namespace karst::sandbox::edit {

/// The bar along the top, the tool and the outline at the left, the inspector at the right, and the
/// message along the bottom.
class Panels {
public:
    explicit Panels(EditorState& editor_state)
        : editor_state_(editor_state),
          context_(editor_state.context),
          form_(editor_state.context) {}

    void show();

private:
    void show_inspector();
    void show_commands(const SceneItem& thing);
    void show_status();

    EditorState& editor_state_;
    EditorContext& context_;
    MenuBar menu_bar_{editor_state_};
    KeyForm form_;
    Outline outline_{editor_state_};
};

/// The part of the window between the panels.
struct PictureArea {
    ImVec2 min, max;
};
PictureArea picture_area();

/// Whether no panel, menu or dialog is in the way.
bool is_in_picture(ImVec2 point);

}  // namespace karst::sandbox::edit
