#include "volume/reshape_log.hpp"

namespace karst::detail {

void ReshapeLog::changed(const VolumeState& volume, const Record& record,
                         const VoxelEdit* /*edit*/) {
    for (const VoxelBox& box : boxes_around(record)) rebased(volume, box);
}

void ReshapeLog::rebased(const VolumeState& volume, const VoxelBox& box) {
    if (box.empty() || !volume.is_obstacle()) return;
    boxes_.push_back(volume.frame().to_world(box.grown(band)));
    if (volume.first_tiles())
        obstacles_[volume.id()] = volume.frame().to_world(volume.base().room());
}

void ReshapeLog::placed(const VolumeState& volume, VolumeEvent::Kind how) {
    if (const auto before = obstacles_.extract(volume.id())) boxes_.push_back(before.mapped());
    if (how == VolumeEvent::Kind::removed || !volume.is_obstacle()) return;
    boxes_.push_back(obstacles_[volume.id()] = volume.frame().to_world(volume.base().room()));
}

}  // namespace karst::detail
