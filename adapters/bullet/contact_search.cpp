#include "contact_search.hpp"

#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>

#include "nearest_points.hpp"

namespace karst::bullet {

bool ContactSearch::Facet::prepare() {
    if (!normal.isZero()) return true;
    const btVector3 area = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    if (area.length2() < 1e-24) return false;
    normal = area.normalized();
    for (std::size_t i = 0; i < 3; ++i)
        sides[i] = (corners[(i + 1) % 3] - corners[i]).cross(normal).normalized();
    return true;
}

bool ContactSearch::Facet::lies_under(const btVector3& point) const {
    return sides[0].dot(point - corners[0]) < 1e-6 && sides[1].dot(point - corners[1]) < 1e-6 &&
           sides[2].dot(point - corners[2]) < 1e-6;
}

std::vector<ContactPoint> ContactSearch::find(const btCollisionShape& shape,
                                              const btTransform& place) {
    Extent whole;
    shape.getAabb(place, whole.min, whole.max);
    whole = reach_of(whole);
    ground_.triangles().search([&](const Extent& box) { return box.touches(whole); },
                               [this](std::size_t triangle, const Corners& corners) {
                                   if (facets_.empty()) facets_.reserve(32);
                                   facets_.push_back({triangle, corners, extent_of(corners)});
                               });
    if (!facets_.empty()) add(shape, place);
    return std::move(contacts_);
}

void ContactSearch::add(const btCollisionShape& shape, const btTransform& place) {
    if (shape.isConvex()) add_convex(static_cast<const btConvexShape&>(shape), place);
    if (!shape.isCompound()) return;
    const auto& compound = static_cast<const btCompoundShape&>(shape);
    for (int i = 0; i < compound.getNumChildShapes(); ++i)
        add(*compound.getChildShape(i), place * compound.getChildTransform(i));
}

void ContactSearch::add_convex(const btConvexShape& shape, const btTransform& place) {
    shape_ = &shape;
    place_ = place;
    margin_ = shape.getMargin();
    vertices_.clear();
    Extent swept;
    if (shape.getShapeType() == CONVEX_HULL_SHAPE_PROXYTYPE) {
        const auto& hull = static_cast<const btConvexHullShape&>(shape);
        if (hull.getNumPoints() == 0) return;
        vertices_.reserve(hull.getNumPoints());
        for (int i = 0; i < hull.getNumPoints(); ++i)
            vertices_.push_back(place * hull.getScaledPoint(i));
        swept = {vertices_[0], vertices_[0]};
        for (const btVector3& vertex : vertices_) swept.include(vertex);
        swept = swept.widened(margin_);
    } else {
        shape.getAabb(place, swept.min, swept.max);
    }
    middle_ = swept.middle();
    swept = reach_of(swept);
    for (Facet& facet : facets_) {
        if (facet.box.touches(swept) && facet.prepare()) meet(facet);
    }
}

btVector3 ContactSearch::support(const btVector3& direction) const {
    if (vertices_.empty()) {
        const btVector3 own = direction * place_.getBasis();
        return place_ * shape_->localGetSupportingVertexWithoutMargin(own);
    }
    return furthest_of(vertices_, direction);
}

void ContactSearch::meet(Facet& facet) {
    if (ground_.is_two_sided() && facet.height(middle_) < 0) facet.normal = -facet.normal;
    const btVector3 bottom = support(-facet.normal);
    const double lowest = facet.height(bottom) - margin_;
    const double approach = std::max(0.0, -facet.normal.dot(sweep_.motion));
    if (lowest > sweep_.reach(facet.normal)) return;
    if (lowest < 0 && facet.height(support(facet.normal)) + margin_ < 0) return;
    for (std::size_t i = 0; i < 3; ++i) {
        const btVector3& side = facet.sides[i];
        if (side.dot(support(-side) - facet.corners[i]) - margin_ > sweep_.reach(side)) return;
    }

    // A vertex far behind the plane may be in the open, past an edge. The overlap tells.
    const bool is_above = lowest > -touching;
    const bool is_found = is_above && add_point(facet, bottom);
    // What only a turn could bring here is a vertex, and not worth the search for a nearest point.
    if (!is_found && lowest < touching + approach) add_nearest(facet, lowest);
    for (const btVector3& vertex : vertices_) {
        const bool is_due = !is_above || vertex != bottom;
        if (is_due && facet.height(vertex) - margin_ > -touching) add_point(facet, vertex);
    }
}

bool ContactSearch::add_point(const Facet& facet, const btVector3& point) {
    const double gap = facet.height(point) - margin_;
    const double approach = std::max(0.0, -facet.normal.dot(sweep_.motion));
    if (gap > sweep_.reach(facet.normal)) return false;
    const bool lands = gap > 0 && gap < approach;
    if (!facet.lies_under(lands ? point + sweep_.motion * (gap / approach) : point)) return false;
    keep(facet, point - facet.normal * margin_, facet.normal, gap);
    return true;
}

void ContactSearch::add_nearest(const Facet& facet, double lowest) {
    const NearestPoints found =
        find_nearest([this](const btVector3& way) { return support(way); },
                     [&](const btVector3& way) { return furthest_of(facet.corners, way); },
                     facet.normal, margin_, sweep_);
    if (found.kind == NearestPoints::Kind::out_of_reach) return;
    if (found.kind == NearestPoints::Kind::overlapping) return add_overlap(facet, lowest);
    const btVector3 between = found.on_body - found.on_other;
    const btVector3 way = between.normalized();
    // The edge between two triangles of a floor must not trip a body that is above both.
    const btVector3 normal = lowest > -touching ? facet.normal : way;
    if (normal.dot(facet.normal) < -0.1) return;
    // Past a ridge the plane runs through a body that the triangle does not reach.
    const double gap =
        std::max(between.dot(normal) - margin_, std::min(between.length() - margin_, touching));
    keep(facet, found.on_body - normal * margin_, normal, gap);
}

void ContactSearch::add_overlap(const Facet& facet, double lowest) {
    btTriangleShape triangle(facet.corners[0], facet.corners[1], facet.corners[2]);
    triangle.setMargin(0);
    btGjkEpaSolver2::sResults found;
    const bool is_known = btGjkEpaSolver2::Penetration(&triangle, btTransform::getIdentity(),
                                                       shape_, place_, -facet.normal, found);
    if (!is_known || found.distance > -1e-9) return;
    const btVector3 way = (found.witnesses[0] - found.witnesses[1]).normalized();
    if (way.dot(facet.normal) > -0.5) {
        keep(facet, found.witnesses[1], way, found.distance);
    } else if (facet.height(middle_) > -deepest) {
        // The shortest way leads into the rock, so it takes the long one.
        keep(facet, found.witnesses[0], facet.normal, lowest);
    }
}

void ContactSearch::keep(const Facet& facet, const btVector3& point, const btVector3& normal,
                         double gap) {
    if (ground_.has_hole(ground_.place() * (point - normal * gap))) return;
    contacts_.push_back({point, normal, std::max(gap, -deepest), facet.triangle});
}

}  // namespace karst::bullet
