#pragma once

#include <map>

#include "rules/undo_step.hpp"

namespace karst::detail {

/// What a change does to the count of one volume.
struct VolumeYield {
    Yield yield{ChunkChanges{}};
    VoxelBox box;  ///< Holds the voxels that it comes from.
    bool is_uncounted = false;
};

/// Takes covered rock out of the yields of a change that is yet to be made, and adds the rock that
/// it covers or uncovers, also in volumes whose voxels stay as they are.
Result<> count_once(const UndoStep& change, const VolumeSet& volumes,
                    std::map<VolumeId, VolumeYield>& yields);

}  // namespace karst::detail
