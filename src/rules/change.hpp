#pragma once

#include <map>
#include <memory>
#include <vector>

#include <karst/events.hpp>

#include "volume/volume_set.hpp"

namespace karst::detail {

/// All that some edits did to a world: a step of history, or an editor's record.
struct Change {
    using Fragments = std::vector<std::shared_ptr<const Fragment>>;

    std::map<ChunkKey, ChunkChange> chunks;
    Fragments fallen;
    Fragments recalled;  ///< Put back into their volume.

    void append(VolumeId volume, const Record& record);
    /// `next` begins where this ends.
    void append(const Change& next);

    Change inverse() const;
    /// The same change to the voxels as they are now. None unless each voxel that it changes is
    /// still as it was before.
    std::optional<Change> rebased(const VolumeSet& volumes) const;
    /// Whether both change any one voxel.
    bool overlaps(const Change& other) const;

    std::map<VolumeId, Record> records() const;
};

}  // namespace karst::detail
