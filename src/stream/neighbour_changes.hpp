#pragma once

#include <map>
#include <vector>

#include "stream/selection.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// Finds the meshes that a change of one volume makes stale because volumes are one ground: those
/// of its neighbours, and its own where it meets them.
class NeighbourChanges {
public:
    using Regions = std::vector<std::pair<VolumeId, ChangedRegion>>;

    NeighbourChanges(const VolumeSet& volumes, const Viewers& viewers)
        : volumes_(volumes), viewers_(viewers) {}

    bool is_alone() const { return volumes_.all().size() < 2; }
    Regions of_voxels(const VolumeState& volume, const VoxelBox& box) const;
    /// It has been added, moved, removed, or made a body or ground again.
    Regions of_place(const VolumeState& volume, VolumeChange change);

private:
    enum class Extent { voxels, whole_volume };

    void add(const VolumeState& volume, const Frame& frame, const VoxelBox& box, Extent extent,
             Regions& regions) const;
    /// At which any volume may be drawn there.
    int coarsest_level_in(const Bounds& box) const;

    const VolumeSet& volumes_;
    const Viewers& viewers_;
    std::map<VolumeId, Frame> places_;  ///< Of those that are ground.
};

}  // namespace karst::detail
