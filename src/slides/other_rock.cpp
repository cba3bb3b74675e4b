#include "slides/other_rock.hpp"

#include "volume/neighbours.hpp"

namespace karst::detail {

double OtherRock::Other::distance(Vec3 point) {
    const Vec3 at = map.point(point);
    const VoxelPos voxel = voxel_at(at);
    if (!near.contains(voxel)) return band;
    // As in `covered_by`, so that no grain goes where it would not be counted.
    const Steps nearest = cursor.chunk_at(voxel).distance[index_in_chunk(voxel)];
    if (is_deep(nearest)) return nearest < 0 ? -band : band;
    return cursor.cell(Cell::around(at)).distance_at(at) / map.scale();
}

Result<> OtherRock::pin(const VolumeFinder& volumes, const VolumeView& volume, ChunkPos position) {
    const VoxelBox box = voxels_of(position).grown(1);
    for (const VolumeView* view : neighbours_of(volumes, volume, box)) {
        Other& other = others_.emplace_back(volume, *view);
        other.near = other.map.box(box) & view->base().room().grown(1);
        if (other.near.empty() || other.voxels.side(other.near.grown(1)) == Side::air) {
            others_.pop_back();
        } else if (auto pinned = other.voxels.pin(other.near.grown(1)); !pinned) {
            others_.clear();
            return pinned;
        } else if (precedes(volume, *view)) {
            can_be_covered_ = true;
        }
    }
    return {};
}

OtherRock::Known& OtherRock::known(VoxelPos voxel) {
    known_.resize(chunk_voxels);
    return known_[index_in_chunk(voxel)];
}

Steps OtherRock::distance(VoxelPos voxel) {
    if (empty()) return deep_air;
    std::optional<Steps>& steps = known(voxel).distance;
    if (steps) return *steps;
    double least = band;
    for (Other& other : others_) least = std::min(least, other.distance(centre_of(voxel)));
    return steps.emplace(to_steps(static_cast<float>(least)));
}

bool OtherRock::bars(VoxelPos voxel, int axis) {
    constexpr double most_samples = 64;
    if (empty()) return false;
    std::optional<bool>& is_barred = known(voxel).bars[axis];
    if (is_barred) return *is_barred;
    const Vec3 way = corner_of(AxisStep{axis, 1}.from(VoxelPos{}));
    return is_barred.emplace(std::ranges::any_of(others_, [&](Other& other) {
        const auto samples = static_cast<int>(std::min(2 * other.map.scale(), most_samples));
        for (int i = 1; i < samples; ++i) {
            if (other.distance(centre_of(voxel) + way * (1.0 * i / samples)) < 0) return true;
        }
        return false;
    }));
}

}  // namespace karst::detail
