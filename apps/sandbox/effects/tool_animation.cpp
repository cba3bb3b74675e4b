#include "sandbox/effects/tool_animation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace karst::sandbox {

void ToolAnimation::begin() {
    if (age_ < strike_seconds) return;
    start_depth_ = depth();
    age_ = 0;
}

double ToolAnimation::depth() const {
    if (age_ < strike_seconds) return std::lerp(start_depth_, 1, age_ / strike_seconds);
    const double left = std::max(0.0, 1 - (age_ - strike_seconds) / return_seconds);
    return left * left * (3 - 2 * left);
}

Transform ToolAnimation::place(const Camera& camera) const {
    constexpr double degrees = 180 / std::numbers::pi;
    const Vec3 ahead = camera.ahead();
    const double pitch = std::atan2(camera.forward().y, dot(camera.forward(), ahead));
    const Transform head{
        camera.eye,
        Rotation::from_degrees({pitch * degrees, std::atan2(-ahead.x, -ahead.z) * degrees, 0})};
    const double blow = depth();
    const Vec3 grip = Vec3{0.6, -0.68, -0.85} + Vec3{-0.2, 0.14, -0.1} * blow;
    const Vec3 tilt = Vec3{-14, 32, -4} + Vec3{-48, -8, 6} * blow;
    return {head.to_world(grip), head.rotation * Rotation::from_degrees(tilt)};
}

}  // namespace karst::sandbox
