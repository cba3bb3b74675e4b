#include "rules/shapes.hpp"

#include <karst/digger.hpp>

namespace karst::detail {
namespace {

struct ToSolid {
    const Frame& frame;

    std::optional<Solid> operator()(const Sphere& sphere) const {
        const double r = sphere.radius;
        return placed(Solid::Kind::sphere, sphere.centre, {r, r, r}, {});
    }
    std::optional<Solid> operator()(const Ellipsoid& ellipsoid) const {
        return placed(Solid::Kind::ellipsoid, ellipsoid.centre, ellipsoid.radii,
                      ellipsoid.rotation);
    }
    std::optional<Solid> operator()(const Box& box) const {
        return placed(Solid::Kind::box, box.centre, box.size / 2, box.rotation);
    }
    std::optional<Solid> operator()(const Cylinder& cylinder) const {
        return between(Solid::Kind::cylinder, cylinder.from, cylinder.to, cylinder.radius);
    }
    std::optional<Solid> operator()(const Capsule& capsule) const {
        return between(Solid::Kind::capsule, capsule.from, capsule.to, capsule.radius);
    }
    std::optional<Solid> operator()(const Stamp& /*stamp*/) const { return {}; }

    Solid placed(Solid::Kind kind, WorldPos centre, Vec3 half_size, Rotation rotation) const {
        return Solid::of(kind, frame.to_voxels(centre), half_size / frame.voxel_size(),
                         frame.transform().rotation.inverse() * rotation);
    }

    Solid between(Solid::Kind kind, WorldPos from, WorldPos to, double radius) const {
        // Either end will do as the top; the upper one keeps the turn from Y under a half circle.
        const Vec3 up = to.y >= from.y ? to - from : from - to;
        return placed(kind, from + (to - from) / 2, {radius, length(up) / 2, radius},
                      turn_between({.y = 1}, normalized(up)));
    }
};

}  // namespace

std::optional<Solid> to_solid(const Shape& shape, const Frame& frame) {
    return std::visit(ToSolid{frame}, shape);
}

WorldPos centre_of(const Shape& shape) {
    const auto centre = [](const auto& is) {
        if constexpr (requires { is.centre; }) {
            return is.centre;
        } else if constexpr (requires { is.position; }) {
            return is.position;
        } else {
            return is.from + (is.to - is.from) / 2;
        }
    };
    return std::visit(centre, shape);
}

double radius_of(const Shape& shape) {
    const auto radius = [](const auto& is) {
        if constexpr (requires { is.from; }) return length(is.to - is.from) / 2 + is.radius;
        if constexpr (requires { is.radii; }) return std::ranges::max(parts(is.radii));
        if constexpr (requires { is.size; }) return length(is.size) / 2;
        if constexpr (requires { is.radius; }) return is.radius;
        return 0.0;
    };
    return std::visit(radius, shape);
}

Rotation turn_between(Vec3 from, Vec3 to) {
    const Vec3 axis = cross(from, to);
    return unit({axis.x, axis.y, axis.z, 1 + dot(from, to)});
}

Vec3 heading_of(Vec3 direction) {
    const Vec3 level = normalized({direction.x, 0, direction.z});
    return level == Vec3{} ? ToolRequest{}.aim : level;
}

Rotation turn_along(Vec3 aim) {
    // The shapes are the same from both ends, so the turn need never be a half circle.
    const Vec3 heading = heading_of(aim);
    return turn_between(heading, aim) * turn_between({.z = 1}, heading.z < 0 ? -heading : heading);
}

}  // namespace karst::detail
