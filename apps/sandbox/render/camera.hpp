#pragma once

#include <karst/geometry.hpp>

namespace karst::sandbox {

/// Pixels.
struct Extent {
    int width = 0, height = 0;
    friend bool operator==(const Extent&, const Extent&) = default;
};

/// Where a picture is taken from. It never rolls.
class Camera {
public:
    WorldPos eye = {};

    /// Radians to the right and upwards.
    void turn(double right, double up);
    /// `direction` must not be zero.
    void look_along(Vec3 direction);

    Vec3 forward() const;
    Vec3 right() const;
    Vec3 up() const { return cross(right(), forward()); }
    /// Forward, but level.
    Vec3 ahead() const { return cross({0, 1, 0}, right()); }

private:
    double yaw_ = 0, pitch_ = 0;  // Zero looks along -Z.
};

}  // namespace karst::sandbox
