#pragma once

#include <functional>
#include <map>

#include "volume/volume_set.hpp"

namespace karst::detail {

/// Reports the boxes in which the obstacles to a way have changed.
class NavigationChanges {
public:
    NavigationChanges(const VolumeSet& volumes, std::function<void(const Bounds&)> report)
        : volumes_(volumes), report_(std::move(report)) {}

    void follow(const Commit& commit);
    void follow(const VolumeState& volume, VolumeChange change);

private:
    void report(const VolumeState& volume, const VoxelBox& box) const;

    const VolumeSet& volumes_;
    std::function<void(const Bounds&)> report_;
    std::map<VolumeId, Bounds> obstacles_;
};

}  // namespace karst::detail
