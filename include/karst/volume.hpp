#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <karst/export.h>
#include <karst/layout.hpp>
#include <karst/mesh.hpp>
#include <karst/result.hpp>

namespace karst {

namespace detail {
class VolumeState;
struct WorldParts;
}  // namespace detail

/// Of the pieces that a host has once it has applied every batch.
struct PieceStats {
    std::int64_t pieces = 0, triangles = 0, bytes = 0;
    std::int64_t queued = 0;  ///< Steps of streaming to come, and pieces being meshed.
};

struct VolumeStats {
    std::int64_t chunks = 0;       ///< Chunks that differ from the base.
    std::uint64_t revision = 0;    ///< Grows with every change to a voxel or a plant.
    std::int64_t chunk_bytes = 0;  ///< Of those that are in memory, at all levels.
    PieceStats visuals = {}, collision = {};
    std::int64_t plants = 0;  ///< That were planted or removed one by one.
};

/// A handle to one volume: a base, and the chunks that edits have changed. It is cheap to copy.
/// Once the volume has left its world, or the world has gone, it shows the volume as it was, with
/// no surface.
class KARST_API Volume {
public:
    VolumeId id() const;
    const VolumeDef& def() const;
    /// Where it is now. A body has left the place of its definition.
    Transform transform() const;
    Bounds bounds() const;
    VolumeStats stats() const;

    /// The palette. The first has id 1.
    std::span<const MaterialDef> materials() const;
    /// For air, or an id that is not of this palette, one with no name.
    const MaterialDef& material(MaterialId id) const;
    /// None if the palette has no such name.
    MaterialId find_material(std::string_view name) const;

    /// Of an object: those of its outside, and last that of its cut faces. Else empty.
    std::span<const Finish> finishes() const;

    /// In order of X, then Z; valid until they change. Empty unless it is a terrain of tiles.
    std::span<const Tile> tiles() const;
    /// The square that a point lies over or under. It has no id if there is no tile.
    Result<Tile> tile_at(WorldPos point) const;
    /// All of a patch's hole mask, as its voxels are now.
    Result<Holes> holes() const;

    /// Meshes all of the volume now: at full detail, or at the levels that a viewer there gets.
    /// too_large past 50 million triangles.
    Result<Surface> surface(std::optional<WorldPos> viewer = {}) const;

private:
    friend class World;
    Volume(std::weak_ptr<detail::WorldParts> world,
           std::shared_ptr<const detail::VolumeState> state)
        : world_(std::move(world)), state_(std::move(state)) {}

    std::weak_ptr<detail::WorldParts> world_;
    std::shared_ptr<const detail::VolumeState> state_;
};

}  // namespace karst
