#include "net/interest_area.hpp"

#include <algorithm>
#include <cmath>

#include "core/maths.hpp"

namespace karst::detail {
namespace {

/// Of the distance of full detail: how far the player may move from the centre.
constexpr double stray = 0.125;
constexpr double least_detail_voxels = 64;

VoxelBox space_of(LevelPos chunk) {
    return finer<VoxelSpace>(voxels_of(chunk.position), chunk.level);
}

/// From a point to the nearest and the furthest of a box, along each axis.
std::pair<Vec3, Vec3> spans_to(const VoxelBox& box, Vec3 point) {
    const Vec3 half = corner_of(box.size()) / 2;
    const Vec3 off = corner_of(box.min) + half - point;
    const Vec3 middle{std::abs(off.x), std::abs(off.y), std::abs(off.z)};
    const Vec3 near = middle - half;
    return {{std::max(near.x, 0.0), std::max(near.y, 0.0), std::max(near.z, 0.0)}, middle + half};
}

}  // namespace

InterestArea::InterestArea(const VolumeState& volume, const ServerDef& def, Vec3 centre)
    : centre_(centre),
      extent_(volume.extent()),
      voxel_size_(volume.def().voxel_size),
      detail_(std::max(def.detail_distance / voxel_size_, least_detail_voxels)),
      whole_(volume.traits().is_object ? Frame::max_side : def.volume_distance / voxel_size_),
      last_level_(volume.def().levels_of_detail ? CoarseLevels::coarsest_for(volume.bounds()) : 0) {
}

bool InterestArea::serves(Vec3 point) const { return length(point - centre_) <= detail_ * stray; }

ChunkBox InterestArea::box(int level) const {
    const auto corner = [&](double side) {
        const auto cut = [&](double at) {
            return std::clamp(at + side * radius(level), -Frame::max_side, Frame::max_side);
        };
        return voxel_at({cut(centre_.x), cut(centre_.y), cut(centre_.z)});
    };
    const auto chunks = [&](const VoxelBox& box) {
        return chunks_of(coarser<VoxelSpace>(box, level));
    };
    return chunks(VoxelBox{corner(-1), corner(1)}.grown(1)) &
           chunks(extent_.grown(2 * band << level));
}

double InterestArea::distance_to(LevelPos chunk) const {
    return length(spans_to(space_of(chunk), centre_).first) * voxel_size_;
}

double InterestArea::far_distance_to(LevelPos chunk) const {
    return length(spans_to(space_of(chunk), centre_).second) * voxel_size_;
}

double InterestArea::radius(int level) const {
    const double own = detail_ * (1 + stray) * (1 << level);
    return level == last_level_ ? std::max(own, whole_ + detail_ * stray) : own;
}

bool InterestArea::holds(LevelPos chunk, double slack) const {
    const auto [nearest, furthest] = spans_to(space_of(chunk), centre_);
    const double outer = radius(chunk.level) * slack;
    if (dot(nearest, nearest) > outer * outer) return false;
    if (chunk.level == 0) return true;
    // A coarse voxel rests on a few fine ones around it.
    const Vec3 reach = furthest + Vec3{1, 1, 1} * (2 * band << chunk.level);
    const double inner = radius(chunk.level - 1) / slack;
    return dot(reach, reach) > inner * inner;
}

}  // namespace karst::detail
