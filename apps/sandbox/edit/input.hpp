#pragma once

#include <SDL_events.h>
#include <deque>
#include <span>

#include "sandbox/edit/editor_state.hpp"

namespace karst::sandbox::edit {

/// Hands the mouse and the keys to the camera and the tools. While a stroke's edit runs, all but
/// the camera's events wait their turn, so that none is lost or out of order.
class Input {
public:
    explicit Input(EditorState& editor_state) : editor_state_(editor_state) {}

    void take(std::span<const SDL_Event> events, SDL_Window* window, double seconds);
    /// The world must be free.
    void work();
    /// As if the left button had been let go.
    void end_drag();

private:
    struct Waiting {
        SDL_Event event;
        ImVec2 at;
        bool shift = false, control = false, is_in_picture = false;
        std::string file;  ///< That was dropped.
    };

    Pointer pointer_at(ImVec2 at, bool shift, bool control) const;
    void handle(const Waiting& waiting);
    void press_key(const Waiting& waiting, const Pointer& pointer);

    void drop(const std::filesystem::path& file, const Pointer& pointer);
    void press_with_control(SDL_Keycode key, bool shift);
    void press(const SDL_Keysym& key);

    EditorState& editor_state_;
    std::deque<Waiting> waiting_;
    ImVec2 mouse_ = {-1, -1};
    bool shift_ = false, control_ = false;
    double seconds_ = 0;  ///< That the tool has yet to get.
    Tool* dragging_ = nullptr;
};

}  // namespace karst::sandbox::edit
