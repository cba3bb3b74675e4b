#pragma once

#include <SDL_events.h>
#include <optional>
#include <span>

#include "sandbox/debug/debug_views.hpp"
#include "sandbox/render/quality.hpp"
#include "sandbox/render/render_target.hpp"
#include "sandbox/ui/ui.hpp"
#include "sandbox/window.hpp"

namespace karst::sandbox {

/// One turn of the application's loop, as playing and editing see it. ImGui has had the events,
/// and its frame is begun; afterwards the loop draws that and presents.
struct Frame {
    /// What to draw the world on: of the window's size, or smaller if `quality` says so.
    const RenderTarget& canvas(const Quality& quality) const;
    /// Stretches that canvas over the window.
    void show() const;

    Window& window;
    Ui& ui;
    std::span<const SDL_Event> events;  ///< All but SDL_QUIT, also those that ImGui wants.
    double seconds;                     ///< Since the last frame.
    DebugViews& views;
    std::optional<RenderTarget>& kept_canvas;
};

}  // namespace karst::sandbox
