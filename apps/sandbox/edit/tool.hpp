#pragma once

#include <SDL_keyboard.h>

#include "sandbox/edit/editor_context.hpp"
#include "sandbox/edit/viewport_overlay.hpp"
#include "sandbox/render/debug_draw.hpp"

namespace karst::sandbox::edit {

/// The mouse over the picture.
struct Pointer {
    /// The rock under it, of one volume or of any that is not hidden.
    std::optional<Hit> hit(World& world, VolumeId volume = {}) const {
        QueryFilter filter;
        if (volume) filter.volumes = {volume};
        if (!volume && shown) {
            if (shown->empty()) return {};
            filter.volumes = *shown;
        }
        const auto found = world.ray(ray(), filter);
        return found ? *found : std::nullopt;
    }
    Ray ray() const { return lens.ray(at); }

    ViewportOverlay lens;
    ImVec2 at;
    bool inverts = false;                             ///< Shift is down.
    bool adds = false;                                ///< Ctrl is down.
    std::optional<std::vector<VolumeId>> shown = {};  ///< The volumes, if some others are hidden.
};

/// What the left button does. Only `show`, `options` and `hint` are called while a stroke's edit
/// runs, so they leave the world alone.
class Tool {
public:
    Tool() = default;
    Tool(const Tool&) = delete;
    Tool& operator=(const Tool&) = delete;
    virtual ~Tool() = default;

    /// In each frame; null while the mouse is elsewhere.
    virtual void hover(const Pointer* pointer) = 0;
    virtual void press(const Pointer& pointer) = 0;
    /// In each frame from then on, and before `release`.
    virtual void drag(const Pointer& pointer, double seconds) = 0;
    virtual void release() = 0;
    /// Whether it has something of its own to remove, in place of the selection.
    virtual bool remove() { return false; }
    /// Whether it has a use of its own for a key, in place of the editor's.
    virtual bool take_key(const SDL_Keysym& /*key*/) { return false; }

    virtual void show(const ViewportOverlay& lens, DebugDraw& sketch) const = 0;
    /// Its widgets.
    virtual void options() = 0;
    virtual std::string hint() const = 0;
};

}  // namespace karst::sandbox::edit
