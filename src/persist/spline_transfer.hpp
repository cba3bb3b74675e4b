#pragma once

#include "ground/spline_base.hpp"
#include "persist/edit_transfer.hpp"

namespace karst::detail {

/// Makes the chunks of a migration. Wherever a spline is new or has changed, the edits are carried
/// to the ground without it, and it is laid over them: so a road goes through a sculpted hill.
/// Everywhere else the edits lie over the splines, as they did.
class SplineTransfer {
public:
    /// The new chunks that a change reaches, each with the box of it that the change does.
    using Boxes = std::map<ChunkPos, VoxelBox>;

    /// The edits are the difference from `was`. All five outlive it.
    SplineTransfer(const VolumeState& from, const Field& was, const VolumeState& to,
                   const EditTransfer& edits, const Boxes& boxes);

    /// `before` is what the new volume has there, before any edit.
    Result<ChunkRef> chunk(ChunkPos position, const ChunkRef& before);

private:
    struct Change {
        const SplineShape *now, *was;  ///< `was` is null unless it has the same profile.
    };

    /// The edits over other voxels.
    Result<ChunkRef> carry(ChunkPos position, const ChunkRef& ground) const;
    /// The edits over the ground that has only the splines which stay as they were.
    Result<ChunkRef> without_changes(ChunkPos position);
    /// One for each column of the chunk, along X and then Z; or empty if none has changed.
    std::vector<bool> changed_columns(ChunkPos position) const;

    const VolumeState& from_;
    const Field& was_;
    const VolumeState& to_;
    const EditTransfer& edits_;
    const Boxes& boxes_;
    bool is_same_ground_;  ///< But for the splines.
    std::vector<Change> changes_;
    std::shared_ptr<const SplineBase> changed_;
    std::shared_ptr<const Base> kept_;
    std::map<ChunkPos, ChunkRef> recent_;  ///< Of `without_changes`.
};

}  // namespace karst::detail
