#pragma once

#include <chrono>
#include <map>

#include <karst/mesh.hpp>
#include <karst/shapes.hpp>

#include "physics/static_collider.hpp"

namespace karst::godot {

/// A static body for each piece of collision. Godot takes several times longer to build one than
/// Karst takes to mesh it, so an edit rebuilds only a part, and new pieces wait their turn.
class GroundColliders {
public:
    /// The node that rays report for a volume, or null.
    using FindNode = std::function<gd::Object(VolumeId)>;

    GroundColliders(gd::Node3D parent, FindNode find_node)
        : parent_(std::move(parent)), find_node_(std::move(find_node)) {}

    void apply(const MeshBatch& batch);
    /// Builds the pieces that reach into `urgent`, and then others until the deadline.
    void build(std::span<const Sphere> urgent, std::chrono::steady_clock::time_point deadline);
    bool is_waiting_in(const Sphere& region) const;

    /// Zero for another collider.
    VolumeId volume_of(const gd::Object& collider) const;
    /// Around each piece that has changed, moved or gone since the last call.
    std::vector<Sphere> take_changes() { return std::exchange(changes_, {}); }

private:
    struct Built {
        StaticCollider collider;
        Sphere around;
        std::vector<std::size_t> parts;  ///< The hash of each shape's triangles.
    };

    void build(const Piece& piece);

    gd::Node3D parent_;
    FindNode find_node_;
    std::map<PieceId, Built> built_;
    std::map<PieceId, Piece> waiting_;
    std::map<std::uint64_t, VolumeId> volumes_;  ///< By the instance id of their node.
    std::vector<Sphere> changes_;
};

}  // namespace karst::godot
