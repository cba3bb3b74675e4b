#include "sandbox/edit/editor_camera.hpp"

#include <SDL_keyboard.h>
#include <algorithm>
#include <cmath>

namespace karst::sandbox::edit {

bool EditorCamera::take(const SDL_Event& event, const Pointer& pointer, bool is_in_picture) {
    if (event.type == SDL_MOUSEMOTION && is_dragging()) {
        move(event.motion.xrel, event.motion.yrel, pointer.lens);
        return true;
    }
    if (event.type == SDL_MOUSEBUTTONUP && is_dragging() && event.button.button == button_) {
        drag_ = Drag::none;
        return true;
    }
    if (!is_in_picture || is_dragging()) return false;
    if (event.type == SDL_MOUSEWHEEL) {
        const double step = std::max(focus_, 2.0) * (1 - std::pow(0.85, event.wheel.y));
        camera_.eye = camera_.eye + pointer.ray().direction * step;
        focus_ = std::max(0.5, focus_ - step);
        return true;
    }
    if (event.type != SDL_MOUSEBUTTONDOWN) return false;
    button_ = event.button.button;
    if (button_ == SDL_BUTTON_RIGHT) drag_ = Drag::look;
    if (button_ == SDL_BUTTON_MIDDLE ||
        (button_ == SDL_BUTTON_LEFT && (SDL_GetModState() & KMOD_ALT) != 0))
        drag_ = pointer.inverts ? Drag::pan : Drag::orbit;
    return is_dragging();
}

void EditorCamera::move(double right, double down, const ViewportOverlay& lens) {
    constexpr double radians_per_point = 0.005;
    const WorldPos pivot = camera_.eye + camera_.forward() * focus_;
    if (drag_ == Drag::pan) {
        camera_.eye = camera_.eye + (camera_.up() * down - camera_.right() * right) *
                                        lens.metres_per_point(pivot);
        return;
    }
    camera_.turn(right * radians_per_point, -down * radians_per_point);
    if (drag_ == Drag::orbit) camera_.eye = pivot - camera_.forward() * focus_;
}

void EditorCamera::fly(double seconds) {
    if ((SDL_GetModState() & KMOD_CTRL) != 0) return;
    const Uint8* down = SDL_GetKeyboardState(nullptr);
    const auto axis = [&](SDL_Scancode more, SDL_Scancode less) {
        return static_cast<double>(down[more] - down[less]);
    };
    const Vec3 way = camera_.forward() * axis(SDL_SCANCODE_W, SDL_SCANCODE_S) +
                     camera_.right() * axis(SDL_SCANCODE_D, SDL_SCANCODE_A) +
                     Vec3{.y = axis(SDL_SCANCODE_E, SDL_SCANCODE_Q)};
    const double speed =
        std::clamp(focus_, 6.0, 300.0) * ((SDL_GetModState() & KMOD_SHIFT) != 0 ? 3 : 1);
    camera_.eye = camera_.eye + normalized(way) * (speed * std::min(seconds, 0.1));
}

void EditorCamera::frame(const Bounds& box) {
    constexpr double farthest = 700;  // An endless terrain has no size to fit.
    const Vec3 size = box.max - box.min;
    if (camera_.forward().y > -0.4) camera_.look_along(camera_.ahead() + Vec3{.y = -0.65});
    focus_ = std::clamp(length(size) * 1.25, 2.0, farthest);  // It fits between the panels.
    camera_.eye = box.min + size / 2 - camera_.forward() * focus_;
}

}  // namespace karst::sandbox::edit
