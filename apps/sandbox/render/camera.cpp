#include "sandbox/render/camera.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace karst::sandbox {

void Camera::turn(double right, double up) {
    yaw_ += right;
    pitch_ = std::clamp(pitch_ + up, -std::numbers::pi / 2, std::numbers::pi / 2);
}

void Camera::look_along(Vec3 direction) {
    const double level = std::hypot(direction.x, direction.z);
    if (level > 0) yaw_ = std::atan2(direction.x, -direction.z);
    pitch_ = std::atan2(direction.y, level);
}

Vec3 Camera::forward() const { return ahead() * std::cos(pitch_) + Vec3{0, std::sin(pitch_), 0}; }

Vec3 Camera::right() const { return {std::cos(yaw_), 0, std::sin(yaw_)}; }

}  // namespace karst::sandbox
