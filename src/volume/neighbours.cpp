#include "volume/neighbours.hpp"

#include <algorithm>
#include <tuple>

namespace karst::detail {
namespace {

/// Each is tried in the other's space, where the box around a turned one is too large.
bool comes_near(const VolumeView& volume, const VoxelBox& box, const VolumeView& other) {
    const VoxelBox room = other.base().room();
    if (room.empty()) return false;
    const VoxelBox near = VoxelMap(volume.frame(), other.frame()).box(box.grown(1)) & room.grown(1);
    return !(VoxelMap(other.frame(), volume.frame()).box(near) & box.grown(1)).empty();
}

}  // namespace

bool precedes(const VolumeView& a, const VolumeView& b) {
    const auto rank = [](const VolumeView& volume) {
        return std::tuple(!volume.traits().is_object, volume.frame().voxel_size(),
                          volume.bounds().count(), std::string_view(volume.name()));
    };
    return rank(a) < rank(b);
}

VolumeFinder::Volumes neighbours_of(const VolumeFinder& volumes, const VolumeView& volume,
                                    const VoxelBox& box) {
    if (!is_ground(volume) || box.empty()) return {};
    VolumeFinder::Volumes found = volumes.around(volume.frame().to_world(box.grown(1)));
    std::erase_if(found, [&](const VolumeView* other) {
        return other->id() == volume.id() || !is_ground(*other) || !comes_near(volume, box, *other);
    });
    std::ranges::sort(found, [](const auto* a, const auto* b) { return precedes(*a, *b); });
    return found;
}

}  // namespace karst::detail
