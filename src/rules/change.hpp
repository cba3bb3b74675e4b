#pragma once

#include <map>
#include <memory>
#include <vector>

#include <karst/events.hpp>

#include "bodies/wreckage.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

struct Retiling {
    SharedTiles before, after;
    bool reaches(ChunkPos position) const;
};

/// All that some edits did to a world: a step of history, or an editor's record.
struct Change {
    std::map<ChunkKey, ChunkChange> chunks;
    Falls fallen;
    Falls recalled;  ///< Put back into their volume.
    /// `chunks` has every edited chunk that one of these reaches, whether or not it changes.
    std::map<VolumeId, Retiling> tiles;

    bool empty() const { return chunks.empty() && tiles.empty(); }
    bool touches(VolumeId volume) const;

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
