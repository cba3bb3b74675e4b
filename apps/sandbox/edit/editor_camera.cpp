#include "sandbox/edit/editor_camera.hpp"

#include <SDL_keyboard.h>
#include <algorithm>
#include <cmath>

#include "sandbox/edit/panels.hpp"

namespace karst::sandbox::edit {

Vec3 EditorCamera::aim() const {
    const auto [min, max] = picture_area();
    if (max.x <= min.x) return camera_.forward();
    return ViewportOverlay(camera_).ray({(min.x + max.x) / 2, (min.y + max.y) / 2}).direction;
}

bool EditorCamera::take(const SDL_Event& event, const Pointer& pointer, bool is_in_picture) {
    if (event.type == SDL_KEYDOWN && event.key.repeat == 0)
        is_after_shortcut_ = (event.key.keysym.mod & KMOD_CTRL) != 0;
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
    if (is_dragging() && is_on_top()) drag_ = Drag::pan;
    return is_dragging();
}

void EditorCamera::move(double right, double down, const ViewportOverlay& lens) {
    constexpr double radians_per_point = 0.005;
    const WorldPos pivot = camera_.eye + aim() * focus_;
    if (drag_ == Drag::pan) {
        camera_.eye = camera_.eye + (camera_.up() * down - camera_.right() * right) *
                                        lens.metres_per_point(pivot);
        return;
    }
    camera_.turn(right * radians_per_point, -down * radians_per_point);
    if (drag_ == Drag::orbit) camera_.eye = pivot - aim() * focus_;
}

void EditorCamera::fly(double seconds) {
    if (is_after_shortcut_) return;
    const Uint8* down = SDL_GetKeyboardState(nullptr);
    const auto axis = [&](SDL_Scancode more, SDL_Scancode less) {
        return static_cast<double>(down[more] - down[less]);
    };
    const Vec3 onward = is_on_top() ? camera_.up() : camera_.forward();
    const Vec3 way = onward * axis(SDL_SCANCODE_W, SDL_SCANCODE_S) +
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
    // The half angle of the largest cone around the aim that no panel cuts.
    const auto [min, max] = picture_area();
    const ViewportOverlay lens(camera_);
    const ImVec2 middle{(min.x + max.x) / 2, (min.y + max.y) / 2};
    double sine = 1;
    for (const ImVec2 edge : {ImVec2{min.x, middle.y}, ImVec2{max.x, middle.y},
                              ImVec2{middle.x, min.y}, ImVec2{middle.x, max.y}})
        sine = std::min(sine, length(cross(lens.ray(edge).direction, aim())));
    focus_ = std::clamp(length(size) / 2 / std::max(sine, 0.2), 2.0, farthest);
    camera_.eye = box.min + size / 2 - aim() * focus_;
}

void EditorCamera::switch_top_view() {
    const WorldPos pivot = camera_.eye + aim() * focus_;
    if (before_top_) {
        camera_ = *std::exchange(before_top_, {});
    } else {
        before_top_ = camera_;
        camera_.look_along({0, 0, -1});
        camera_.look_along({0, -1, 0});
    }
    camera_.eye = pivot - aim() * focus_;
}

}  // namespace karst::sandbox::edit
