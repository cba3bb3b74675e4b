#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <karst/query.hpp>
#include <karst/shapes.hpp>

namespace karst::game {

/// Ordinary ground of triangles, such as any game has, sorted into squares for rays.
class MeshGround {
public:
    /// The mesh has at least one triangle.
    explicit MeshGround(std::shared_ptr<const TriangleMesh> mesh);

    const TriangleMesh& mesh() const { return *mesh_; }
    const std::shared_ptr<const TriangleMesh>& shared_mesh() const { return mesh_; }
    const Bounds& bounds() const { return bounds_; }

    /// The direction has unit length. It is quick for rays that are short or upright.
    std::optional<Hit> cast(const Ray& ray) const;

private:
    /// Visits the indices of the squares under the box around two points.
    template <class Visit>
    void for_each_square(WorldPos a, WorldPos b, Visit&& visit) const;

    std::shared_ptr<const TriangleMesh> mesh_;
    Bounds bounds_;
    int side_;
    std::vector<std::vector<std::uint32_t>> squares_;  ///< The first index of each triangle.
};

}  // namespace karst::game
