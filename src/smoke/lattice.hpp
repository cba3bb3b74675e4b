#pragma once

#include <array>
#include <cstdint>
#include <karst/smoke.hpp>
#include <map>

#include "core/coords.hpp"
#include "core/maths.hpp"

namespace karst::detail {

struct SmokeSpace;
struct BlockSpace;
using SmokePos = GridPos<SmokeSpace>;
using SmokeBox = GridBox<SmokeSpace>;
/// A block is 4³ voxels of smoke.
using BlockPos = GridPos<BlockSpace>;
inline constexpr int block_shift = 2;
inline constexpr int block_side = 1 << block_shift;

constexpr SmokeBox cells_of(BlockPos block) {
    return finer<SmokeSpace>(GridBox<BlockSpace>::of(block), block_shift);
}

/// For each axis, a bit for each voxel of a block: whether anything lies between its centre and
/// that of the next voxel. Smoke only ever passes between two such, so no wall is too thin to stop
/// it.
using Walls = std::array<std::uint64_t, 3>;
/// Those that are left out have none.
using WallMap = std::map<BlockPos, Walls>;

/// Where a cloud's voxels lie. The centre of voxel 0 is its origin.
struct Lattice {
    Lattice(WorldPos at, const SmokeDef& def);

    /// Holds the grid.
    GridBox<BlockSpace> blocks() const { return coarser<BlockSpace>(box, block_shift); }
    WorldPos centre_of(SmokePos cell) const {
        return origin + Vec3{1.0 * cell.x, 1.0 * cell.y, 1.0 * cell.z} * voxel_size;
    }
    Bounds bounds_of(const SmokeBox& cells) const;
    /// In voxels, of which each reaches from its number to the next.
    Vec3 to_cells(WorldPos point) const {
        return (point - origin) / voxel_size + Vec3{0.5, 0.5, 0.5};
    }
    /// Those whose walls may rest on anything in the region.
    GridBox<BlockSpace> blocks_in(const Bounds& region) const;

    WorldPos origin;
    double voxel_size;
    SmokeBox box;
};

inline SmokePos cell_at(Vec3 point) {
    return {floor_to_grid(point.x), floor_to_grid(point.y), floor_to_grid(point.z)};
}

}  // namespace karst::detail
