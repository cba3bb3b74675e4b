#include "field/sampling.hpp"

#include <algorithm>

#include "core/maths.hpp"

namespace karst::detail {
namespace {

constexpr VoxelPos corner_offset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

/// How much a corner counts along each axis, at `t` from the first corner.
Vec3 shares(int corner, Vec3 t) {
    const VoxelPos at = corner_offset(corner);
    return {at.x != 0 ? t.x : 1 - t.x, at.y != 0 ? t.y : 1 - t.y, at.z != 0 ? t.z : 1 - t.z};
}

}  // namespace

VoxelPos Cell::around(Vec3 point) { return voxel_at(point - Vec3{0.5, 0.5, 0.5}); }

bool Cell::has_rock() const {
    return std::ranges::any_of(distance, [](Steps steps) { return steps < 0; });
}

double Cell::distance_at(Vec3 point) const {
    const Vec3 t = point - centre_of(first);
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 share = shares(corner, t);
        sum += share.x * share.y * share.z * to_voxels(distance[corner]);
    }
    return sum;
}

Vec3 Cell::normal_at(Vec3 point) const {
    const Vec3 t = point - centre_of(first);
    Vec3 gradient;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 share = shares(corner, t);
        const auto rise = [&](int bit) { return distance[corner | bit] - distance[corner]; };
        gradient = gradient + Vec3{share.y * share.z * rise(1), share.x * share.z * rise(2),
                                   share.x * share.y * rise(4)};
    }
    return normalized(gradient);
}

MaterialId Cell::material_at(Vec3 point) const {
    MaterialId nearest;
    double least = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 offset = point - centre_of(first + corner_offset(corner));
        if (material[corner] != 0 && (!nearest || dot(offset, offset) < least)) {
            nearest = {material[corner]};
            least = dot(offset, offset);
        }
    }
    return nearest;
}

const Chunk& VoxelCursor::chunk_at(VoxelPos voxel) {
    const ChunkPos position = chunk_of(voxel);
    Slot& slot = slots_[(position.x & 1) | (position.y & 1) << 1 | (position.z & 1) << 2];
    if (!slot.chunk || slot.position != position) slot = {position, field_.chunk(position)};
    return *slot.chunk;
}

Cell VoxelCursor::cell(VoxelPos first) {
    Cell cell{first, {}, {}};
    for (int corner = 0; corner < 8; ++corner) {
        const VoxelPos voxel = first + corner_offset(corner);
        const Chunk& chunk = chunk_at(voxel);
        cell.distance[corner] = chunk.distance[index_in_chunk(voxel)];
        cell.material[corner] = chunk.material[index_in_chunk(voxel)];
    }
    return cell;
}

}  // namespace karst::detail
