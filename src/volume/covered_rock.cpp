#include "volume/covered_rock.hpp"

#include "field/sampling.hpp"
#include "volume/neighbours.hpp"

namespace karst::detail {

VolumeFinder::Volumes covers_of(const VolumeFinder& volumes, const VolumeView& volume,
                                const VoxelBox& box) {
    VolumeFinder::Volumes found = neighbours_of(volumes, volume, box);
    std::erase_if(found, [&](const VolumeView* other) { return !precedes(*other, volume); });
    return found;
}

Result<ChunkBits> covered_by(const PagedField& cover, const VoxelMap& map, ChunkPos position,
                             const ChunkBits& voxels, const std::optional<VoxelBox>& within) {
    const VoxelBox around = map.box(voxels.box_in(position));
    const VoxelBox whole = around & within.value_or(around);
    const VoxelBox box = whole & cover.base().room();
    const Side side = box.empty() ? Side::air : cover.side(whole.grown(1));
    if (side != Side::either) return side == Side::rock ? voxels : ChunkBits{};
    if (auto pinned = cover.pin(box.grown(1)); !pinned) return pinned.error();
    VoxelCursor cursor(cover);
    const VoxelPos first = voxels_of(position).min;
    ChunkBits covered;
    voxels.for_each([&](std::size_t i) {
        const Vec3 centre = map.point(centre_of(first + offset_in_chunk(i)));
        const VoxelPos there = voxel_at(centre);
        if (!box.contains(there)) return;
        // The nearest voxel alone would let a dig in both uncover voxels all along its edge.
        const Steps nearest = cursor.chunk_at(there).distance[index_in_chunk(there)];
        if (is_deep(nearest) ? nearest < 0
                             : cursor.cell(Cell::around(centre)).distance_at(centre) < 0)
            covered.add(i);
    });
    return covered;
}

}  // namespace karst::detail
