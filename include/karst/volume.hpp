#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <karst/export.h>
#include <karst/jobs.hpp>
#include <karst/layout.hpp>
#include <karst/mesh.hpp>
#include <karst/result.hpp>

namespace karst {

namespace detail {
class VolumeState;
struct WorldParts;
}  // namespace detail

/// Totals of one volume's meshes, as the game has them once it has applied every batch.
struct PieceStats {
    std::int64_t pieces = 0, triangles = 0, bytes = 0;  ///< `bytes` is the memory of the meshes.
    std::int64_t queued = 0;  ///< Streaming work still to do, including pieces being meshed.
};

/// Counters of one volume, for a debug display.
struct VolumeStats {
    std::int64_t chunks = 0;     ///< Chunks that edits have changed.
    std::uint64_t revision = 0;  ///< Grows with every change to a voxel or a plant.
    /// The memory of the edited chunks that are loaded, at all LODs.
    std::int64_t chunk_bytes = 0;
    PieceStats visuals = {}, collision = {};  ///< The meshes to draw, and those to collide with.
    std::int64_t plants = 0;                  ///< Plants that were planted or removed one by one.
};

/// A handle to one volume: a base, and the chunks that edits have changed. It is cheap to copy.
/// Once the volume has left its world, or the world has gone, it shows the volume as it was, with
/// no surface.
class KARST_API Volume {
public:
    /// Valid in this run only; across restarts, use the name.
    VolumeId id() const;
    /// Its definition, with the defaults filled in.
    const VolumeDef& def() const;
    /// Where its centre is now. A rigid body may be far from VolumeDef::position.
    Transform transform() const;
    /// An axis-aligned box around the whole volume, where it is now.
    Bounds bounds() const;
    /// Whether it is a rigid body now: a fragment, or an object that has been set moving.
    bool is_body() const;
    /// Whether World::hold keeps it in place.
    bool is_held() const;
    /// Its memory and meshing, for a debug display.
    VolumeStats stats() const;

    /// The palette. The first has id 1.
    std::span<const MaterialDef> materials() const;
    /// The definition of a material. For air, or an id outside the palette, one with no name.
    const MaterialDef& material(MaterialId id) const;
    /// The id of the material with this name, or zero.
    MaterialId find_material(std::string_view name) const;

    /// For an object: the render materials of its outside, and last that of its cut faces.
    /// Otherwise empty.
    std::span<const Finish> finishes() const;

    /// The tiles in order of X, then Z; valid until they change. Empty unless it is a tiled
    /// terrain.
    std::span<const Tile> tiles() const;
    /// The square of the tile grid that a point lies over or under. Its id is zero if there is no
    /// tile.
    Result<Tile> tile_at(WorldPos point) const;
    /// The line that a spline takes over this terrain, whether it is one of its own or not.
    Result<std::vector<SplineStation>> trace(const Spline& spline) const;
    /// All of a patch's hole mask, as its voxels are now.
    Result<Holes> holes() const;

    /// Meshes the whole volume now: at full detail, or with the LODs for a camera at `viewer`.
    /// It is this volume's share of the ground: closed, but for where a volume that touches or
    /// overlaps it takes over. too_large past 50 million triangles.
    Result<Surface> surface(std::optional<WorldPos> viewer = {}) const;
    /// The same as if it were the only volume, and so always closed.
    Result<Surface> closed_surface(std::optional<WorldPos> viewer = {}) const;
    /// The same, for another thread. The LODs for a viewer are chosen on this one.
    Task<Surface> closed_surface_task(std::optional<WorldPos> viewer = {}) const;

private:
    friend class World;
    Volume(std::weak_ptr<detail::WorldParts> world,
           std::shared_ptr<const detail::VolumeState> state)
        : world_(std::move(world)), state_(std::move(state)) {}

    std::weak_ptr<detail::WorldParts> world_;
    std::shared_ptr<const detail::VolumeState> state_;
};

}  // namespace karst
