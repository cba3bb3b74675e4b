#pragma once

#include <functional>
#include <karst/query.hpp>
#include <optional>

#include "triangle_tree.hpp"

namespace karst::bullet {

/// Static triangles in Bullet's world: a piece, or the game's own ground.
class StaticMesh final : public btConcaveShape {
public:
    /// Bullet has no shape of this type, so the contacts of all that have it are ours to find.
    static constexpr int shape_type = FAST_CONCAVE_MESH_PROXYTYPE;

    explicit StaticMesh(const Piece& piece);
    /// The game's own, which has a side to face anything.
    StaticMesh(const Piece& piece, std::function<bool(WorldPos)> is_hole);

    /// Null if the object is something else.
    static const StaticMesh* of(const btCollisionObject& object);

    btCollisionObject& object() { return object_; }
    const btTransform& place() const { return object_.getWorldTransform(); }
    const TriangleTree& triangles() const { return tree_; }
    bool is_two_sided() const { return is_two_sided_; }
    bool has_hole(const btVector3& point) const { return is_hole_ && is_hole_(to_place(point)); }
    /// These two are zero for the game's own.
    VolumeId volume() const { return volume_; }
    MaterialId material(std::size_t triangle) const;
    double friction(std::size_t triangle) const;

    /// Where the line between two places in the world first meets a solid side.
    std::optional<Hit> cast(const btVector3& from, const btVector3& to) const;

    void processAllTriangles(btTriangleCallback* callback, const btVector3& min,
                             const btVector3& max) const override;
    void getAabb(const btTransform& transform, btVector3& min, btVector3& max) const override;
    void setLocalScaling(const btVector3& /*scaling*/) override {}
    const btVector3& getLocalScaling() const override { return scaling_; }
    void calculateLocalInertia(btScalar /*mass*/, btVector3& inertia) const override {
        inertia.setZero();
    }
    const char* getName() const override { return "KarstGround"; }

private:
    VolumeId volume_;
    TriangleTree tree_;
    std::shared_ptr<const std::vector<MaterialDef>> palette_;
    std::function<bool(WorldPos)> is_hole_;
    bool is_two_sided_ = false;
    btVector3 scaling_{1, 1, 1};
    btCollisionObject object_;
};

}  // namespace karst::bullet
