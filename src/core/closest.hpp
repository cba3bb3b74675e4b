#pragma once

#include <array>

#include <karst/geometry.hpp>

// The closest points of simple shapes, any of which may have shrunk to a line or a point.
namespace karst::detail {

struct LineSegment {
    Vec3 from, to;

    LineSegment moved(Vec3 offset) const { return {from + offset, to + offset}; }
};

using Facet = std::array<Vec3, 3>;

/// The shortest way from a point of a shape to a segment.
struct Separation {
    Vec3 point, way;
};

Separation separation(Vec3 point, const LineSegment& segment);
Separation separation(const Facet& facet, const LineSegment& segment);

}  // namespace karst::detail
