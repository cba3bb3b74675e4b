#pragma once

#include <karst/export.h>
#include <cmath>

// Metres, Y up, right-handed.
namespace karst {

/// No coordinate of a position may be further from zero than this many metres.
inline constexpr double max_coordinate = 1e7;

/// A direction, an offset or a size.
struct Vec3 {
    double x = 0, y = 0, z = 0;
    friend bool operator==(const Vec3&, const Vec3&) = default;
};

struct Float2 {
    float x = 0, y = 0;

    friend bool operator==(const Float2&, const Float2&) = default;
};

struct Float3 {
    float x = 0, y = 0, z = 0;

    friend bool operator==(const Float3&, const Float3&) = default;
};

/// A place: metres from the world's origin.
struct WorldPos {
    double x = 0, y = 0, z = 0;
    friend bool operator==(const WorldPos&, const WorldPos&) = default;
};

/// A box along the world's axes.
struct Bounds {
    WorldPos min = {}, max = {};
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(Vec3 a, double s) { return {a.x * s, a.y * s, a.z * s}; }
constexpr Vec3 operator/(Vec3 a, double s) { return {a.x / s, a.y / s, a.z / s}; }
constexpr WorldPos operator+(WorldPos a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr WorldPos operator-(WorldPos a, Vec3 b) { return a + -b; }
constexpr Vec3 operator-(WorldPos a, WorldPos b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(Vec3 a) { return std::sqrt(dot(a, a)); }

/// The direction of `a`, or zero if it has none.
inline Vec3 normalized(Vec3 a) {
    const double size = length(a);
    return size > 0 ? a / size : Vec3{};
}

/// A unit quaternion.
struct Rotation {
    double x = 0, y = 0, z = 0, w = 1;

    /// Counter-clockwise, seen from the tip of `axis`. The same bits on every machine.
    KARST_API static Rotation about(Vec3 axis, double degrees);
    /// About the X axis first, then Y, then Z.
    KARST_API static Rotation from_degrees(Vec3 degrees);

    constexpr Rotation inverse() const { return {-x, -y, -z, w}; }
    friend bool operator==(const Rotation&, const Rotation&) = default;
};

constexpr Vec3 operator*(Rotation r, Vec3 v) {
    const Vec3 axis{r.x, r.y, r.z};
    const Vec3 twice = cross(axis, v) * 2;
    return v + twice * r.w + cross(axis, twice);
}

/// Turns by `b`, then by `a`.
constexpr Rotation operator*(Rotation a, Rotation b) {
    const Vec3 u{a.x, a.y, a.z};
    const Vec3 v{b.x, b.y, b.z};
    const Vec3 axis = v * a.w + u * b.w + cross(u, v);
    return {axis.x, axis.y, axis.z, a.w * b.w - dot(u, v)};
}

/// Where a thing's own origin and axes lie in the world.
struct Transform {
    WorldPos position = {};
    Rotation rotation = {};

    constexpr WorldPos to_world(Vec3 local) const { return position + rotation * local; }
    constexpr Vec3 to_local(WorldPos world) const {
        return rotation.inverse() * (world - position);
    }
};

}  // namespace karst
