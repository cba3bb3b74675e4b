#include "core/closest.hpp"

#include <algorithm>

namespace karst::detail {
namespace {

double share_of(double part, double whole) {
    return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0;
}

Vec3 nearest_on(const LineSegment& segment, Vec3 point) {
    const Vec3 along = segment.to - segment.from;
    return segment.from + along * share_of(dot(point - segment.from, along), dot(along, along));
}

// From where the endless lines are closest, one step onto each segment in turn finds the answer.
Separation edge_separation(const LineSegment& edge, const LineSegment& segment) {
    const Vec3 along = edge.to - edge.from;
    const Vec3 other = segment.to - segment.from;
    const Vec3 across = cross(along, other);
    const double share =
        share_of(dot(cross(segment.from - edge.from, other), across), dot(across, across));
    const Vec3 end = nearest_on(segment, edge.from + along * share);
    const Vec3 point = nearest_on(edge, end);
    return {point, end - point};
}

bool lies_over(Vec3 point, const Facet& facet, Vec3 normal) {
    const auto is_left_of = [&](Vec3 a, Vec3 b) {
        return dot(cross(b - a, point - a), normal) >= 0;
    };
    const auto& [a, b, c] = facet;
    return is_left_of(a, b) && is_left_of(b, c) && is_left_of(c, a);
}

}  // namespace

Separation separation(Vec3 point, const LineSegment& segment) {
    return {point, nearest_on(segment, point) - point};
}

Separation separation(const Facet& facet, const LineSegment& segment) {
    const auto& [a, b, c] = facet;
    const Vec3 normal = cross(b - a, c - a);
    // The normal of a thinner facet is rounding noise, and its edges are all there is of it.
    if (const double squared = dot(normal, normal); squared > 1e-14) {
        const double first = dot(segment.from - a, normal);
        const double fall = first - dot(segment.to - a, normal);
        const double share = share_of(first * fall, fall * fall);
        const Vec3 nearest_to_plane = segment.from + (segment.to - segment.from) * share;
        if (lies_over(nearest_to_plane, facet, normal)) {
            const Vec3 way = normal * ((first - fall * share) / squared);
            return {nearest_to_plane - way, way};
        }
    }
    const std::array edges = {edge_separation({a, b}, segment), edge_separation({b, c}, segment),
                              edge_separation({c, a}, segment)};
    return std::ranges::min(edges, {}, [](const Separation& s) { return dot(s.way, s.way); });
}

}  // namespace karst::detail
