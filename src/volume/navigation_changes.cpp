#include "volume/navigation_changes.hpp"

#include "volume/plant_range.hpp"

namespace karst::detail {
namespace {

/// A box of a volume's ground, and the colliders of the plants that may stand there.
Bounds with_plants(const VolumeView& volume, const Bounds& ground) {
    Bounds all = ground;
    for (const FoliageDef& type : volume.foliage()) {
        if (!type.collides) continue;
        const auto [low, high] = collider_reach(volume, type);
        all = joined(all, {ground.min + (low - WorldPos{}), ground.max + (high - WorldPos{})});
    }
    return all;
}

Bounds space_of(const VolumeView& volume) {
    return with_plants(volume, volume.frame().to_world(volume.base().room()));
}

}  // namespace

void NavigationChanges::follow(const Commit& commit) {
    for (const auto& [volume, box] : commit.rebased) {
        report(volume, box);
        if (volume.is_obstacle()) obstacles_[volume.id()] = space_of(volume);
    }
    for (const Commit::Chunks& chunks : commit.chunks) {
        for (const VoxelBox& box : boxes_around(chunks.changes)) report(chunks.volume, box);
    }
    for (const auto& [plant, listing] : commit.plants) {
        const VolumeState* volume = volumes_.find(plant.volume);
        if (volume == nullptr || !plant.type || plant.type.value > volume->foliage().size() ||
            !volume->foliage()[plant.type.value - 1U].collides)
            continue;
        // A brush may have taken it far up or down from where it first stood.
        report(*volume, roaming_range(*volume, voxels_of(chunk_of(plant))));
    }
}

void NavigationChanges::follow(const VolumeState& volume, VolumeChange change) {
    if (const auto before = obstacles_.extract(volume.id())) report_(before.mapped());
    if (change == VolumeChange::removed || !volume.is_obstacle()) return;
    report_(obstacles_[volume.id()] = space_of(volume));
}

void NavigationChanges::report(const VolumeState& volume, const VoxelBox& box) const {
    if (!box.empty() && volume.is_obstacle())
        report_(with_plants(volume, volume.frame().to_world(box.grown(band))));
}

}  // namespace karst::detail
