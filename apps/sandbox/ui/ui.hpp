#pragma once

#include <SDL_events.h>
#include <array>
#include <deque>
#include <optional>
#include <span>

#include "sandbox/render/debug_draw.hpp"
#include "sandbox/window.hpp"

struct ImFont;

namespace karst::sandbox {

/// Dear ImGui on a window's context. A program has one at a time, which must go before its Window.
class Ui {
public:
    explicit Ui(const Window& window);
    Ui(const Ui&) = delete;
    Ui& operator=(const Ui&) = delete;
    ~Ui();

    /// Hands an event to ImGui with the next frame that can take it.
    void feed(const SDL_Event& event) { waiting_.push_back(event); }
    /// For while a text field is due to get the keyboard: what is typed waits until it has.
    void await_field(bool awaits) { awaits_field_ = awaits; }
    /// Its letters are all as wide.
    static ImFont* fixed_font();

    /// Between these two, anything may call ImGui. `size` is that of the framebuffer.
    void begin_frame(Extent size);
    /// Draws on the bound framebuffer: the window's, or a canvas.
    void end_frame();

    static void add_labels(std::span<const DebugDraw::Label> labels, const View& view);

private:
    /// Gives the press or release of a mouse button with which it stopped, if any.
    std::optional<SDL_MouseButtonEvent> pass_on_events();
    void begin_input();

    std::deque<SDL_Event> waiting_;
    std::array<bool, 3> buttons_ = {};  ///< Left, middle and right.
    Extent size_;
    bool is_shown_, awaits_field_ = false;
};

}  // namespace karst::sandbox
