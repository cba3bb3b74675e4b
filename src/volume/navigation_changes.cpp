#include "volume/navigation_changes.hpp"

namespace karst::detail {

void NavigationChanges::changed(const VolumeState& volume, const ChunkChanges& record,
                                const VoxelEdit* /*edit*/) {
    for (const VoxelBox& box : boxes_around(record)) rebased(volume, box);
}

void NavigationChanges::rebased(const VolumeState& volume, const VoxelBox& box) {
    if (box.empty() || !volume.is_obstacle()) return;
    boxes_.push_back(volume.frame().to_world(box.grown(band)));
    if (volume.first_tiles())
        obstacles_[volume.id()] = volume.frame().to_world(volume.base().room());
}

void NavigationChanges::placed(const VolumeState& volume, VolumeEvent::Kind how) {
    if (const auto before = obstacles_.extract(volume.id())) boxes_.push_back(before.mapped());
    if (how == VolumeEvent::Kind::removed || !volume.is_obstacle()) return;
    boxes_.push_back(obstacles_[volume.id()] = volume.frame().to_world(volume.base().room()));
}

}  // namespace karst::detail
