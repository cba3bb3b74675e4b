#include "mesh/nearby_volumes.hpp"

namespace karst::detail {

NearbyVoxels::NearbyVoxels(const NearbyVolume& volume, int own_level)
    : volume_(volume), own_size_(1 << own_level), size_(1 << volume.level) {}

Sides NearbyVoxels::sides_at(Vec3 point) const {
    const VoxelBox room = volume_.full_detail->room_at(voxel_at(point * size_));
    const Sides& whole = volume_.base->sides();
    if (room == volume_.full_detail->bounds()) return whole;
    const Vec3 min = corner_of(room.min) / size_;
    const Vec3 max = corner_of(room.max) / size_;
    return {{min.x, whole.min.y, min.z}, {max.x, whole.max.y, max.z}};
}

Steps NearbyVoxels::steps(VoxelPos voxel) {
    const Grid& brick = brick_at(voxel);
    return brick.distance()[brick.box().index(voxel)];
}

std::uint8_t NearbyVoxels::material(VoxelPos voxel) {
    const Grid& brick = brick_at(voxel);
    return brick.material()[brick.box().index(voxel)];
}

Cell NearbyVoxels::cell_at(Vec3 point) {
    Cell cell{Cell::around(point), {}, {}};
    cell.distance.fill(deep_air);
    if (!volume_.base->bounds().grown(band + 1).contains(cell.first)) return cell;
    for (int corner = 0; corner < 8; ++corner) {
        Steps& distance = cell.distance[corner] = steps(cell.first + Cell::offset(corner));
        // A cube's faces are half a voxel from its centre, wherever the surface is.
        if (volume_.is_blocky && std::abs(to_voxels(distance)) < 1)
            distance = to_steps(distance < 0 ? -0.5F : 0.5F);
    }
    return cell;
}

bool NearbyVoxels::is_changed_at(Vec3 point) {
    const VoxelBox cell{Cell::around(point), Cell::around(point) + 2};
    bool is_changed = false;
    chunks_of(cell).for_each(
        [&](ChunkPos at) { is_changed = is_changed || volume_.edits.contains(at); });
    if (!is_changed) return false;
    Grid before;
    before.reset(cell);
    volume_.base->sample(before.view());
    is_changed = false;
    cell.for_each([&](VoxelPos at) {
        is_changed = is_changed || steps(at) != before.distance()[cell.index(at)];
    });
    return is_changed;
}

const Grid& NearbyVoxels::brick_at(VoxelPos voxel) {
    if (last_ != nullptr && last_->box().contains(voxel)) return *last_;
    const VoxelPos position = coarser<VoxelSpace>(voxel, brick_shift);
    const auto [found, is_new] = bricks_.try_emplace(position);
    Grid& brick = found->second;
    last_ = &brick;
    if (!is_new) return brick;
    brick.reset(finer<VoxelSpace>(VoxelBox::of(position), brick_shift));
    if (const auto edit = volume_.edits.find(chunk_of(voxel)); edit != volume_.edits.end()) {
        brick.view().copy_from(edit->first, *edit->second);
    } else {
        volume_.base->sample(brick.view());
    }
    return brick;
}

}  // namespace karst::detail
