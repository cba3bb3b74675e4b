#pragma once

#include <map>
#include <memory>
#include <vector>

#include <karst/events.hpp>

#include "bodies/fragment_set.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

struct TileChange {
    SharedTiles before, after;
    bool reaches(ChunkPos position) const;
};

/// All that some edits did to a world: a step of history, or an editor's record.
struct UndoStep {
    std::map<ChunkKey, ChangedChunk> chunks;
    Falls fallen;
    Falls recalled;  ///< Put back into their volume.
    /// `chunks` has every edited chunk that one of these reaches, whether or not it changes.
    std::map<VolumeId, TileChange> tiles;

    bool empty() const {
        return chunks.empty() && tiles.empty() && fallen.empty() && recalled.empty();
    }
    bool touches(VolumeId volume) const;

    void append(VolumeId volume, const ChunkChanges& record);
    /// `next` begins where this ends.
    void append(const UndoStep& next);

    UndoStep inverse() const;
    /// The same change to the voxels as they are now. blocked unless each voxel that it changes is
    /// still as it was before.
    Result<UndoStep> rebased(const VolumeSet& volumes) const;
    /// Whether both change any one voxel.
    bool overlaps(const UndoStep& other) const;

    std::map<VolumeId, ChunkChanges> records() const;
};

}  // namespace karst::detail
