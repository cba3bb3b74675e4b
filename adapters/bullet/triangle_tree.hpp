#pragma once

#include <algorithm>
#include <array>
#include <karst/mesh.hpp>
#include <karst/shapes.hpp>
#include <vector>

#include "conversions.hpp"

namespace karst::bullet {

struct Extent {
    btVector3 min, max;

    btVector3 middle() const { return (min + max) / 2; }
    bool touches(const Extent& other) const {
        return TestAabbAgainstAabb2(min, max, other.min, other.max);
    }
    void include(const btVector3& point) {
        min.setMin(point);
        max.setMax(point);
    }
    Extent swept(const btVector3& motion) const {
        Extent all = *this;
        all.include(min + motion);
        all.include(max + motion);
        return all;
    }
    Extent widened(double by) const {
        return {min - btVector3(by, by, by), max + btVector3(by, by, by)};
    }
};

using Corners = std::array<btVector3, 3>;

inline Extent extent_of(const Corners& corners) {
    Extent around{corners[0], corners[0]};
    around.include(corners[1]);
    around.include(corners[2]);
    return around;
}

/// Boxes around runs of triangles, and around runs of those boxes. A mesher makes neighbours one
/// after another, so this needs no sorting and no copy: it is one pass over the mesh.
class TriangleTree {
public:
    /// The mesh has at least one triangle.
    explicit TriangleTree(Mesh mesh);

    const Mesh& mesh() const { return mesh_; }
    const Extent& extent() const { return levels_.back()[0]; }

    /// Calls `visit(index, corners)` for the triangles whose boxes pass `wants`.
    template <class Wants, class Visit>
    void search(const Wants& wants, const Visit& visit) const {
        descend(levels_.size() - 1, 0, wants, visit);
    }

private:
    static constexpr std::size_t run = 8;

    template <class Wants, class Visit>
    void descend(std::size_t level, std::size_t box, const Wants& wants, const Visit& visit) const {
        if (!wants(levels_[level][box])) return;
        const std::size_t count = level > 0 ? levels_[level - 1].size() : mesh_.indices.size() / 3;
        for (std::size_t i = box * run; i < std::min(count, box * run + run); ++i) {
            if (level > 0) {
                descend(level - 1, i, wants, visit);
                continue;
            }
            const Corners corners{corner(3 * i), corner(3 * i + 1), corner(3 * i + 2)};
            if (wants(extent_of(corners))) visit(i, corners);
        }
    }

    btVector3 corner(std::size_t index) const {
        return to_bullet(mesh_.positions[mesh_.indices[index]]);
    }

    Mesh mesh_;
    std::vector<std::vector<Extent>> levels_;  ///< The last has one box.
};

/// The same triangles around `origin`, in an order that keeps neighbours together.
Mesh in_tree_order(const TriangleMesh& mesh, Vec3 origin);

}  // namespace karst::bullet
