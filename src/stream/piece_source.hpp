#pragma once

#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "mesh/flanges.hpp"
#include "mesh/mesher.hpp"
#include "stream/nearby.hpp"
#include "stream/node.hpp"
#include "stream/patch_holes.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

/// A piece that is to be meshed, among neighbours of these levels.
struct PieceRequest {
    PieceId id;
    Neighbours neighbours{};

    PieceShape shape(Style style) const { return {id.level, voxels_of(id), neighbours, style}; }
};

/// The voxels that visuals read on each side of a piece's `grid_box`, to find an object's edges.
inline int visual_margin(const VolumeView& volume) { return volume.traits().is_object ? 1 : 0; }

/// The pieces of full detail and no seam that read any of the voxels.
constexpr ChunkBox pieces_reading(const VoxelBox& voxels, Style style) {
    if (voxels.empty()) return {};
    const VoxelBox read = PieceShape{.style = style}.grid_box();
    return chunks_of({voxels.min - read.max, voxels.max - read.min});
}

/// Whether any piece of full detail and no seam within the voxels may have triangles.
inline bool may_have_surface(const VolumeView& volume, const VoxelBox& pieces) {
    return volume.side(with_flange_roots(PieceShape{.box = pieces}.grid_box(), volume.bounds())) ==
           Side::either;
}

/// Visits those of them that read the box, until `visit` says no.
template <class Visit>
void for_each_piece(const VolumeView& volume, const VoxelBox& voxels, Visit&& visit) {
    bool go_on = !voxels.empty();
    pieces_reading(voxels, Style::contoured)
        .descend(
            [&](const ChunkBox& box) { return go_on && may_have_surface(volume, voxels_of(box)); },
            [&](ChunkPos at) { go_on = visit(PieceId{volume.id(), 0, at.x, at.y, at.z}); });
}

Transform transform_of(const PieceId& piece, const Frame& frame, const MeshOutput& output);

/// A snapshot of all that one piece is made from, for any thread.
class PieceSource final : LevelSource {
public:
    /// What it reads is pinned, and up to date. One of full detail and no seam needs no `levels`.
    PieceSource(const VolumeView& volume, const CoarseLevels* levels, const PieceRequest& order,
                const MeshSettings& settings);
    PieceSource(const VolumeState& volume, const PieceRequest& order, const MeshSettings& settings);

    const PieceId& id() const { return id_; }
    /// Without this it is meshed as if its volume were the only one.
    void set_nearby(SharedNearby nearby) { nearby_ = std::move(nearby); }
    /// Whether other volumes hide the same of its collision as of its visuals.
    bool is_trimmed_alike() const;
    Mesh mesh(Mesher& mesher) const;
    /// The same, but for a patch only what has changed, and the holes that this fills;
    /// and for an object with its exact edges and its looks.
    Mesh mesh(Mesher& mesher, PieceHoles& holes) const;
    /// Of collision, and not of an object or a patch: `mesh_both` is to give these visuals too.
    void add_visuals(const MeshSettings& settings) {
        visual_settings_ = settings;
        reads_blend_ = settings.has_weights();
    }
    bool has_visuals() const { return visual_settings_.has_value(); }
    Mesh mesh_both(Mesher& mesher, Mesh& visuals) const;
    /// For those visuals alone.
    PieceSource visuals() const {
        PieceSource other = *this;
        other.settings_ = *std::exchange(other.visual_settings_, {});
        return other;
    }

    Piece place(Mesh mesh, const VolumeView& volume) const;

private:
    struct Held {
        int level;
        ChunkPos position;
        ChunkRef chunk;
    };

    std::unique_ptr<Surroundings> surroundings() const;
    Mesh mesh_object(Mesher& mesher) const;
    void hold(const VolumeView& volume, const CoarseLevels* levels, int level, const VoxelBox& box);
    Side side(int level, const VoxelBox& box) const override;
    void read(int level, Grid& grid) const override;

    PieceId id_;
    PieceShape shape_;
    MeshSettings settings_;
    std::optional<MeshSettings> visual_settings_;
    bool reads_blend_;
    bool is_object_;
    std::array<std::shared_ptr<const Base>, 3> bases_;  ///< From the finer level to the coarser.
    std::vector<Held> chunks_;
    SharedNearby nearby_;
    std::shared_ptr<const AppearanceDef> looks_;
    Vec3 origin_;  ///< Its corner in the object's own space, if it has those.
};

}  // namespace karst::detail
