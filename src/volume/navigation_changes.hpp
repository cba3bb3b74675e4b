#pragma once

#include <map>
#include <utility>
#include <vector>

#include "volume/volume_set.hpp"

namespace karst::detail {

/// Gathers the boxes in which the obstacles to a way have changed.
class NavigationChanges final : ChangeListener {
public:
    explicit NavigationChanges(VolumeSet& volumes) : ChangeListener(volumes) {}

    std::vector<Bounds> take() { return std::exchange(boxes_, {}); }

private:
    void changed(const VolumeState& volume, const ChunkChanges& record,
                 const VoxelEdit* edit) override;
    void rebased(const VolumeState& volume, const VoxelBox& box) override;
    void posed(const VolumeState& volume) override { placed(volume, VolumeEvent::Kind::moved); }
    void placed(const VolumeState& volume, VolumeEvent::Kind how) override;

    std::map<VolumeId, Bounds> obstacles_;
    std::vector<Bounds> boxes_;
};

}  // namespace karst::detail
