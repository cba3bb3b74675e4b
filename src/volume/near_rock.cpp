#include "volume/near_rock.hpp"

#include "field/ray_cast.hpp"
#include "volume/queries.hpp"

namespace karst::detail {

std::unique_ptr<NearRock> NearRock::around(const VolumeFinder& volumes, const Bounds& box,
                                           const QueryFilter& filter) {
    constexpr double most_voxels = 32 * 32 * 32;
    const VolumeFinder::Volumes found = volumes.around(box);
    if (found.size() != 1 || !lets_meet(filter, *found[0])) return nullptr;
    const VolumeView& volume = *found[0];
    const VoxelBox voxels = volume.frame().to_voxels(box).grown(1);
    // Nearer to its sides, a neighbour has a say.
    if (voxels.count() > most_voxels || volume.traits().has_tiles ||
        !volume.bounds().contains(voxels.grown(2 * band + 1)))
        return nullptr;
    auto rock = std::make_unique<NearRock>(volume, filter);
    return rock->voxels_.pin(voxels.grown(2 * band)) ? std::move(rock) : nullptr;
}

NearRock::NearRock(const VolumeView& volume, const QueryFilter& filter)
    : voxels_(volume), rock_(rock_of(volume, *this, filter)) {}

bool NearRock::takes(double metres) const {
    return metres <= longest_ray_walk * voxels_.volume().frame().voxel_size();
}

std::optional<Hit> NearRock::cast(const Ray& ray) {
    return *first_hit_in(voxels_.volume(), rock_, ray);
}

bool NearRock::is_air(const Bounds& part) {
    const Frame& frame = voxels_.volume().frame();
    VoxelBox cells;
    VoxelBox{{}, {2, 2, 2}}.for_each([&](VoxelPos corner) {
        const WorldPos point{corner.x == 0 ? part.min.x : part.max.x,
                             corner.y == 0 ? part.min.y : part.max.y,
                             corner.z == 0 ? part.min.z : part.max.z};
        cells = cells | VoxelBox::of(Cell::around(frame.to_voxels(point)));
    });
    bool is_air = true;
    VoxelBox{cells.min, cells.max + 1}.for_each(
        [&](VoxelPos voxel) { is_air = is_air && !rock_.material(voxel); });
    return is_air;
}

}  // namespace karst::detail
