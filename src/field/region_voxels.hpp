#pragma once

#include <memory>
#include <string>
#include <vector>

#include <karst/region_copy.hpp>

#include "core/affine.hpp"
#include "field/chunk.hpp"
#include "field/palette.hpp"

// What a RegionCopy holds. Its own space is in metres from the centre of its box, along the axes of
// the world that it was copied from.
namespace karst::detail {

/// One volume's share of a copy, on that volume's own grid, so that copying loses nothing.
struct RegionLayer {
    /// The voxels beyond the box at which a paste still reads it.
    static constexpr double margin = band + 0.5;

    std::string volume;  ///< Its name.
    std::shared_ptr<const Palette> palette;
    double voxel_size = 1;
    Rotation rotation;  ///< The volume's, in the copy's space.
    Vec3 centre;        ///< Of the copy's box, in the volume's space.
    VoxelBox room;      ///< Holds the voxels that can be the volume's own rock.
    ChunkBox box;
    /// Both have a chunk for each of `box`. In `joined` the sides that another volume lies against
    /// are no surface; elsewhere the two share their chunks.
    std::vector<ChunkRef> own, joined;

    Affine from_copy() const {
        const Rotation back = rotation.inverse();
        const double unit = 1 / voxel_size;
        return {back * Vec3{.x = unit}, back * Vec3{.y = unit}, back * Vec3{.z = unit}, centre};
    }
};

struct RegionVoxels {
    static constexpr std::size_t max_layers = 4096;
    static constexpr std::int64_t max_chunks = RegionCopy::max_voxels / chunk_voxels;

    /// Null if the copy is empty.
    static const std::shared_ptr<const RegionVoxels>& of(const RegionCopy& copy) {
        return copy.voxels_;
    }
    RegionCopy share() && {
        RegionCopy copy;
        copy.voxels_ = std::make_shared<const RegionVoxels>(std::move(*this));
        return copy;
    }

    Vec3 size;
    std::vector<RegionLayer> layers;  ///< Where several have rock, the first gives the material.
};

}  // namespace karst::detail
