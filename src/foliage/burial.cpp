#include "foliage/burial.hpp"

#include "field/sampling.hpp"
#include "volume/neighbours.hpp"
#include "volume/unedited_field.hpp"

namespace karst::detail {

void drop_buried(const VolumeFinder& volumes, const FoliageSampler& species,
                 std::vector<Plant>& plants) {
    if (plants.empty()) return;
    const VolumeView& own = species.volume();
    VoxelBox feet;
    for (const Plant& plant : plants)
        feet = feet | VoxelBox::of(voxel_at(own.frame().to_voxels(species.foot_of(plant))));
    for (const VolumeView* other : neighbours_of(volumes, own, feet)) {
        const UneditedField base(*other);
        VoxelCursor cursor(base);
        // Over the foot, since a slab may lie right on the ground, and two grounds may be level.
        const double lift = std::min(own.frame().voxel_size(), other->frame().voxel_size()) / 2;
        std::erase_if(plants, [&](const Plant& plant) {
            const Vec3 point = other->frame().to_voxels(species.foot_of(plant) +
                                                        plant.rotation * Vec3{0, lift, 0});
            return !is_planted(plant.id) && other->bounds().contains(voxel_at(point)) &&
                   cursor.cell(Cell::around(point)).distance_at(point) < 0;
        });
    }
}

}  // namespace karst::detail
