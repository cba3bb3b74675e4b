#include "hull_contacts.hpp"

#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <algorithm>
#include <optional>

#include "nearest_points.hpp"

namespace karst::bullet {
namespace {

/// Metres by which the corners of a face may be out of its plane.
constexpr double flatness = 0.005;

/// Points along the two axes of a contact's plane, and then along its normal.
using Polygon = std::vector<btVector3>;

/// Positive if `point` lies to the left of the line.
double side_of(const btVector3& from, const btVector3& to, const btVector3& point) {
    return (to.x() - from.x()) * (point.y() - from.y()) -
           (to.y() - from.y()) * (point.x() - from.x());
}

/// The convex outline, counter-clockwise, of the points within `depth` of a height.
Polygon outline_of(Polygon points, double height, double depth) {
    std::erase_if(points, [&](const btVector3& it) { return std::abs(it.z() - height) > depth; });
    if (points.size() < 3) return points;
    std::ranges::sort(points, {}, [](const btVector3& it) { return std::pair(it.x(), it.y()); });
    Polygon outline;
    for (int half = 0; half < 2; ++half) {
        const std::size_t first = outline.size();
        for (const btVector3& point : points) {
            while (outline.size() >= first + 2 &&
                   side_of(outline[outline.size() - 2], outline.back(), point) <= 0)
                outline.pop_back();
            outline.push_back(point);
        }
        outline.pop_back();
        std::ranges::reverse(points);
    }
    return outline;
}

double area_of(const Polygon& outline) {
    double twice = 0;
    for (std::size_t i = 2; i < outline.size(); ++i)
        twice += side_of(outline[0], outline[i - 1], outline[i]);
    return twice / 2;
}

/// The part of a polygon, a line or a point that lies over a face.
Polygon clipped(Polygon polygon, const Polygon& face) {
    Polygon kept;
    for (std::size_t edge = 0; edge < face.size(); ++edge) {
        const btVector3 &from = face[edge], &to = face[(edge + 1) % face.size()];
        kept.clear();
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const btVector3 &a = polygon[i], &b = polygon[(i + 1) % polygon.size()];
            const double side_a = side_of(from, to, a), side_b = side_of(from, to, b);
            if (side_a >= 0) kept.push_back(a);
            if ((side_a >= 0) != (side_b >= 0))
                kept.push_back(a.lerp(b, side_a / (side_a - side_b)));
        }
        polygon.swap(kept);
    }
    return polygon;
}

/// Where two hulls are nearest, or deepest in each other. None if they cannot meet in this step.
std::optional<ContactPoint> nearest_of(const RigidBody::Hull& hull, const btTransform& place,
                                       const RigidBody::Hull& other, const Sweep& sweep) {
    const btVector3 between = place * hull.box.middle() - other.box.middle();
    const NearestPoints nearest = find_nearest(
        [&](const btVector3& way) {
            return place * furthest_of(hull.points(), way * place.getBasis());
        },
        [&](const btVector3& way) { return furthest_of(other.points(), way); }, between,
        2 * hull_margin, sweep);
    if (nearest.kind == NearestPoints::Kind::out_of_reach) return std::nullopt;
    if (nearest.kind == NearestPoints::Kind::apart) {
        const btVector3 gap = nearest.on_body - nearest.on_other, normal = gap.normalized();
        return ContactPoint{nearest.on_body - normal * hull_margin, normal,
                            gap.length() - 2 * hull_margin};
    }
    btGjkEpaSolver2::sResults found;
    if (!btGjkEpaSolver2::Penetration(other.shape.get(), btTransform::getIdentity(),
                                      hull.shape.get(), place, between, found) ||
        found.distance > -1e-9)
        return std::nullopt;
    return ContactPoint{found.witnesses[1], (found.witnesses[0] - found.witnesses[1]).normalized(),
                        found.distance};
}

/// Where a face of one hull lies against the other, adds the corners of what they share, so that a
/// body which lands flat is stopped all over.
void add_face(const RigidBody::Hull& hull, const btTransform& place, const RigidBody::Hull& other,
              const btVector3& normal, double slack, std::vector<ContactPoint>& contacts) {
    btMatrix3x3 to_plane;
    btPlaneSpace1(normal, to_plane[0], to_plane[1]);
    to_plane[2] = normal;
    const btTransform own_to_plane = btTransform(to_plane) * place;
    Polygon upper, lower;
    upper.reserve(hull.points().size());
    lower.reserve(other.points().size());
    for (const btVector3& point : hull.points()) upper.push_back(own_to_plane * point);
    for (const btVector3& point : other.points()) lower.push_back(to_plane * point);
    const auto height = [](const btVector3& point) { return point.z(); };
    const double bottom = std::ranges::min(upper, {}, height).z();
    const double top = std::ranges::max(lower, {}, height).z();

    const Polygon upper_face = outline_of(upper, bottom, flatness);
    const Polygon lower_face = outline_of(lower, top, flatness);
    const bool is_upper = area_of(upper_face) > area_of(lower_face);
    const Polygon& face = is_upper ? upper_face : lower_face;
    if (area_of(face) < flatness * flatness) return;
    const double depth = touching + slack + std::max(0.0, top - bottom);
    for (btVector3 point : clipped(is_upper ? outline_of(std::move(lower), top, depth)
                                            : outline_of(std::move(upper), bottom, depth),
                                   face)) {
        const double gap = (is_upper ? bottom - point.z() : point.z() - top) - 2 * hull_margin;
        point.setZ((is_upper ? bottom : point.z()) - hull_margin);
        contacts.push_back({point * to_plane, normal, std::max(gap, -deepest)});
    }
}

}  // namespace

std::vector<ContactPoint> find_hull_contacts(const RigidBody& body, const btTransform& place,
                                             const RigidBody& other, const Sweep& sweep) {
    std::vector<ContactPoint> contacts;
    for (const RigidBody::Hull& hull : body.hulls()) {
        Extent box;
        btTransformAabb(hull.box.min, hull.box.max, 0, place, box.min, box.max);
        box = box.swept(sweep.motion).widened(sweep.slack + touching);
        for (const RigidBody::Hull& against : other.hulls()) {
            if (!box.touches(against.box)) continue;
            std::optional<ContactPoint> nearest = nearest_of(hull, place, against, sweep);
            if (!nearest) continue;
            nearest->gap = std::max(nearest->gap, -deepest);
            contacts.push_back(*nearest);
            add_face(hull, place, against, nearest->normal, sweep.slack, contacts);
        }
    }
    return contacts;
}

}  // namespace karst::bullet
