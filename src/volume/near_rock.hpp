#pragma once

#include "volume/query_filter.hpp"

namespace karst::detail {

/// The rock in a small box that lies well inside one volume, pinned once for many short rays. They
/// hit exactly what they would in the world.
class NearRock final : PagedField {
public:
    /// Null if the box is large, has any other volume, or cannot be pinned now.
    static std::unique_ptr<NearRock> around(const VolumeFinder& volumes, const Bounds& box,
                                            const QueryFilter& filter);
    NearRock(const VolumeView& volume, const QueryFilter& filter);

    /// Whether a ray of that length is short enough for `cast`.
    bool takes(double metres) const;
    // These stay within the box.
    /// The direction has unit length.
    std::optional<Hit> cast(const Ray& ray);
    /// If so, no ray hits anything there.
    bool is_air(const Bounds& part);

private:
    const Base& base() const override { return voxels_.base(); }
    ChunkRef chunk(ChunkPos position) const override { return voxels_.chunk(position); }
    Side side(const VoxelBox& /*box*/) const override { return Side::either; }
    Result<> pin(const VoxelBox& /*box*/) const override { return {}; }

    PinnedVoxels voxels_;
    RockView rock_;
};

}  // namespace karst::detail
