#pragma once

#include <SDL_events.h>
#include <optional>

#include "sandbox/edit/tool.hpp"

namespace karst::sandbox::edit {

/// The editor's camera, which orbits a point and flies.
class EditorCamera {
public:
    explicit EditorCamera(const Camera& camera) : camera_(camera) {}

    const Camera& camera() const { return camera_; }
    /// The way to what is in the middle between the panels. It has unit length.
    Vec3 aim() const;
    /// The distance of what the user is looking at, which sets the pace.
    void set_focus(double metres) { focus_ = metres; }
    double focus() const { return focus_; }

    /// Whether it took the event. Only within the picture does a drag begin.
    bool take(const SDL_Event& event, const Pointer& pointer, bool is_in_picture);
    bool is_dragging() const { return drag_ != Drag::none; }
    /// By the keys that are down.
    void fly(double seconds);
    /// Fits it between the panels.
    void frame(const Bounds& box);
    /// Looks straight down on the same place, with north up; or as before that.
    void switch_top_view();
    bool is_on_top() const { return before_top_.has_value(); }

private:
    enum class Drag { none, look, orbit, pan };
    void move(double right, double down, const ViewportOverlay& lens);

    Camera camera_;
    std::optional<Camera> before_top_;
    double focus_ = 20;
    Drag drag_ = Drag::none;
    Uint8 button_ = 0;
    bool is_after_shortcut_ = false;  ///< The S of Ctrl+S is often let go after Ctrl.
};

}  // namespace karst::sandbox::edit
