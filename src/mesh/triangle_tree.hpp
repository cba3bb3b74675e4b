#pragma once

#include <array>
#include <cstdint>
#include <karst/skin.hpp>
#include <vector>

#include "core/closest.hpp"

#include "mesh/vertex_maths.hpp"

namespace karst::detail {

/// The point of a triangle that is nearest to another.
struct Projection {
    std::array<double, 3> weights;  ///< Of its corners. On an edge, the third is exactly 0.
    double squared;                 ///< The distance.
};

Projection project_on(const Facet& facet, Vec3 point);

/// Finds the triangles of a skin that lie near a point. The skin must outlive it.
class TriangleTree {
public:
    struct Search {
        Vec3 point, normal;
        double penalty = 0;  ///< Added to the squared distance of those that face against `normal`.
        std::uint32_t guess = 0;  ///< A triangle. The nearer it is, the sooner the search ends.
    };

    explicit TriangleTree(const Skin& skin);

    Facet facet(std::uint32_t triangle) const {
        const std::uint32_t* corners = &skin_.indices[std::size_t{3} * triangle];
        return {widened(skin_.vertices[corners[0]].position),
                widened(skin_.vertices[corners[1]].position),
                widened(skin_.vertices[corners[2]].position)};
    }
    std::uint32_t nearest(const Search& search) const;

private:
    struct Box {
        Float3 min, max;

        double squared_distance(Vec3 point) const;
    };
    struct Item {
        Box box;
        std::uint32_t triangle;
    };
    /// A leaf has `count` items from `first`. Any other has two children from there.
    struct Node {
        Box box;
        std::uint32_t first, count;
    };

    void split(std::size_t index);
    double cost_of(std::uint32_t triangle, const Search& search) const;

    const Skin& skin_;
    std::vector<Item> items_;
    std::vector<Node> nodes_;
};

}  // namespace karst::detail
