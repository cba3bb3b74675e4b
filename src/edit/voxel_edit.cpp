#include "edit/voxel_edit.hpp"

#include <algorithm>

namespace karst::detail {

double voxels_covered(const VoxelEdit& edit, const VoxelBox& extent) {
    double voxels = 0;
    for (const Solid& solid : edit.solids) voxels += (solid.box() & extent).count();
    return voxels;
}

std::vector<ChunkPart> parts_of(const VoxelEdit& edit, const VoxelBox& extent) {
    std::vector<ChunkPart> parts;
    for (const Solid& solid : edit.solids) {
        const VoxelBox box = solid.box() & extent;
        chunks_of(box).for_each([&](ChunkPos at) { parts.push_back({at, box & voxels_of(at)}); });
    }
    std::ranges::sort(parts, {}, &ChunkPart::position);
    std::vector<ChunkPart> merged;
    merged.reserve(parts.size());
    for (const ChunkPart& part : parts) {
        if (merged.empty() || merged.back().position != part.position) merged.push_back(part);
        merged.back().box = merged.back().box | part.box;
    }
    return merged;
}

}  // namespace karst::detail
