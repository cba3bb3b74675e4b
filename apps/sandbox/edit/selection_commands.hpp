#pragma once

#include <SDL_keycode.h>

#include "sandbox/edit/editor_state.hpp"

// The commands that act on the selection, for the keys and for the menu.
namespace karst::sandbox::edit {

/// `at` is the ground under the pointer, if there is any.
void press_selection_key(EditorState& editor_state, SDL_Keycode key, bool control, bool shift,
                         std::optional<WorldPos> at);
/// Within an open menu.
void show_selection_menu(EditorState& editor_state);

}  // namespace karst::sandbox::edit
