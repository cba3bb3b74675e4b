#pragma once

#include "sandbox/edit/form.hpp"
#include "sandbox/edit/studio.hpp"

namespace karst::sandbox::edit {

/// The bar along the top, the tool and the outline at the left, the inspector at the right, and the
/// message along the bottom.
class Panels {
public:
    explicit Panels(Studio& studio) : studio_(studio), desk_(studio.desk), form_(studio.desk) {}

    void show();

private:
    void show_menus();
    void show_outline();
    void show_inspector();
    void show_commands(const Thing& thing);
    void show_status();

    Studio& studio_;
    Desk& desk_;
    KeyForm form_;
};

/// Whether no panel, menu or dialog is in the way.
bool is_in_picture(ImVec2 point);

}  // namespace karst::sandbox::edit
