#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <karst/layout.hpp>
#include <karst/mesh.hpp>
#include <karst/result.hpp>

namespace karst {

namespace detail {
class VolumeState;
}

struct VolumeStats {
    std::int64_t chunks = 0;  ///< Chunks that differ from the base.
    std::uint64_t revision =
        0;  ///< Grows with every change to a voxel, and each plant added or removed.
};

/// A view of one volume: a base, and the chunks that edits have changed. It is cheap to copy, and
/// valid as long as its world.
class Volume {
public:
    VolumeId id() const;
    const VolumeDef& def() const;
    Transform transform() const;
    Bounds bounds() const;
    VolumeStats stats() const;

    /// The palette. The first has id 1.
    std::span<const MaterialDef> materials() const;
    /// `id` must be of this palette.
    const MaterialDef& material(MaterialId id) const;
    /// None if the palette has no such name.
    MaterialId find_material(std::string_view name) const;

    /// Meshes all of the volume now, at full detail. too_large past 50 million triangles.
    Result<Surface> surface() const;

private:
    friend class World;
    explicit Volume(const detail::VolumeState& state) : state_(&state) {}

    const detail::VolumeState* state_;
};

}  // namespace karst
