#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include <karst/query.hpp>
#include <karst/shapes.hpp>
#include <karst/water.hpp>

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
    /// The Y of its top, or NaN.
    double height(double x, double z) const;

private:
    /// Visits the indices of the squares under the box around two points.
    template <class Visit>
    void for_each_square(WorldPos a, WorldPos b, Visit&& visit) const;

    std::shared_ptr<const TriangleMesh> mesh_;
    Bounds bounds_;
    int side_;
    std::vector<std::vector<std::uint32_t>> squares_;  ///< The first index of each triangle.
};

/// A server's ground, which arrives once, while a client's workers may be asking for it.
class ReceivedGround {
public:
    void set(TriangleMesh mesh);
    /// Null until it has arrived.
    const MeshGround* get() const { return arrived_; }
    double height(double x, double z) const;

private:
    std::optional<MeshGround> ground_;
    std::atomic<const MeshGround*> arrived_ = nullptr;
};

/// For WorldOptions::own_ground. The mesh may be null.
GroundHeight height_of(const std::shared_ptr<const TriangleMesh>& mesh);

}  // namespace karst::game
