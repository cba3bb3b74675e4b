#pragma once

#include <karst/export.h>
#include <cmath>

/// All of Karst's C++ API. Lengths are in metres, Y is up, and the axes are right-handed.
namespace karst {

/// No coordinate of a position may be further from zero than this many metres.
inline constexpr double max_coordinate = 1e7;

/// A direction, an offset or a size.
struct Vec3 {
    double x = 0, y = 0, z = 0;  ///< Y is up, and the axes are right-handed.
    friend bool operator==(const Vec3&, const Vec3&) = default;
};

/// A texture coordinate, laid out for a vertex buffer.
struct Float2 {
    float x = 0, y = 0;  ///< U and V.

    friend bool operator==(const Float2&, const Float2&) = default;
};

/// A vertex position or normal, laid out for a vertex buffer.
struct Float3 {
    float x = 0, y = 0, z = 0;  ///< In a Mesh, these follow the axes of MeshOutput.

    friend bool operator==(const Float3&, const Float3&) = default;
};

/// A position in the world. It is a type apart from Vec3, so that two positions cannot be added.
struct WorldPos {
    double x = 0, y = 0, z = 0;  ///< Metres from the origin, each within ±max_coordinate.
    friend bool operator==(const WorldPos&, const WorldPos&) = default;
};

/// An axis-aligned bounding box (AABB) in the world.
struct Bounds {
    WorldPos min = {}, max = {};  ///< The corners with the lowest and highest coordinates.
};

/// Adds component by component.
constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
/// Subtracts component by component.
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
/// The opposite direction, with the same length.
constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
/// Scales every component by `s`.
constexpr Vec3 operator*(Vec3 a, double s) { return {a.x * s, a.y * s, a.z * s}; }
/// Divides every component by `s`, which must not be 0.
constexpr Vec3 operator/(Vec3 a, double s) { return {a.x / s, a.y / s, a.z / s}; }
/// The position `a` moved by `b`.
constexpr WorldPos operator+(WorldPos a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
/// The position `a` moved against `b`.
constexpr WorldPos operator-(WorldPos a, Vec3 b) { return a + -b; }
/// The offset from `b` to `a`.
constexpr Vec3 operator-(WorldPos a, WorldPos b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
/// The dot product: 0 for perpendicular vectors.
constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
/// The right-handed cross product: X × Y is Z.
constexpr Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// The Euclidean length.
inline double length(Vec3 a) { return std::sqrt(dot(a, a)); }

/// `a` scaled to length 1, or the zero vector if `a` is zero.
inline Vec3 normalized(Vec3 a) {
    const double size = length(a);
    return size > 0 ? a / size : Vec3{};
}

/// A unit quaternion.
struct Rotation {
    double x = 0, y = 0, z = 0, w = 1;  ///< `w` is the real part. The default is no rotation.

    /// A counter-clockwise turn, seen from the tip of `axis`. It has the same bits on every
    /// machine.
    KARST_API static Rotation about(Vec3 axis, double degrees);
    /// From Euler angles: about the X axis first, then Y, then Z.
    KARST_API static Rotation from_degrees(Vec3 degrees);

    /// The rotation that undoes this one.
    constexpr Rotation inverse() const { return {-x, -y, -z, w}; }
    friend bool operator==(const Rotation&, const Rotation&) = default;
};

/// Rotates `v` by `r`.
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

/// A rigid transform from an object's local space to the world. It has no scale.
struct Transform {
    WorldPos position = {};  ///< Where the local origin lies.
    Rotation rotation = {};  ///< Applied before the move to `position`.

    /// Rotates a local point, then moves it.
    constexpr WorldPos to_world(Vec3 local) const { return position + rotation * local; }
    /// The inverse of `to_world`.
    constexpr Vec3 to_local(WorldPos world) const {
        return rotation.inverse() * (world - position);
    }
};

}  // namespace karst
