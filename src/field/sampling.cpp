#include "field/sampling.hpp"

#include <limits>

namespace karst::detail {
namespace {

/// How much a corner counts along each axis, at `t` from the first corner.
Vec3 shares(int corner, Vec3 t) {
    const VoxelPos at = Cell::offset(corner);
    return {at.x != 0 ? t.x : 1 - t.x, at.y != 0 ? t.y : 1 - t.y, at.z != 0 ? t.z : 1 - t.z};
}

}  // namespace

VoxelPos Cell::around(Vec3 point) { return voxel_at(point - Vec3{0.5, 0.5, 0.5}); }

Cubic Cell::distance_along(Vec3 point, Vec3 direction) const {
    const Vec3 t = point - centre_of(first);
    const auto edge = [&](int corner) {
        return Cubic{to_voxels(distance[corner])}.mixed({to_voxels(distance[corner + 1])}, t.x,
                                                        direction.x);
    };
    const auto face = [&](int corner) {
        return edge(corner).mixed(edge(corner + 2), t.y, direction.y);
    };
    return face(0).mixed(face(4), t.z, direction.z);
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

int Cell::nearest_rock(Vec3 point) const {
    int nearest = 0;
    double least = std::numeric_limits<double>::infinity();
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 way = point - centre(corner);
        if (material[corner] == 0 || dot(way, way) >= least) continue;
        nearest = corner;
        least = dot(way, way);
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
    const Chunk* const only = chunk_of(first) == chunk_of(first + 1) ? &chunk_at(first) : nullptr;
    for (int corner = 0; corner < 8; ++corner) {
        const VoxelPos voxel = first + Cell::offset(corner);
        const Chunk& chunk = only != nullptr ? *only : chunk_at(voxel);
        cell.distance[corner] = chunk.distance[index_in_chunk(voxel)];
        cell.material[corner] = chunk.material[index_in_chunk(voxel)];
    }
    return cell;
}

}  // namespace karst::detail
