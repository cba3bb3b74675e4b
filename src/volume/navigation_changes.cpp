#include "volume/navigation_changes.hpp"

namespace karst::detail {

void NavigationChanges::follow(const Commit& commit) {
    for (const auto& [volume, box] : commit.rebased) {
        report(volume, box);
        if (volume.is_obstacle())
            obstacles_[volume.id()] = volume.frame().to_world(volume.base().room());
    }
    for (const Commit::Chunks& chunks : commit.chunks) {
        for (const VoxelBox& box : boxes_around(chunks.changes)) report(chunks.volume, box);
    }
}

void NavigationChanges::follow(const VolumeState& volume, VolumeChange change) {
    if (const auto before = obstacles_.extract(volume.id())) report_(before.mapped());
    if (change == VolumeChange::removed || !volume.is_obstacle()) return;
    report_(obstacles_[volume.id()] = volume.frame().to_world(volume.base().room()));
}

void NavigationChanges::report(const VolumeState& volume, const VoxelBox& box) const {
    if (!box.empty() && volume.is_obstacle()) report_(volume.frame().to_world(box.grown(band)));
}

}  // namespace karst::detail
