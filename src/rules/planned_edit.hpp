#pragma once

#include "bodies/fragment_set.hpp"
#include "rules/resolve.hpp"

namespace karst::detail {

/// An edit that has been worked out, and has changed nothing yet.
struct PlannedEdit {
    /// What falls out of one volume.
    struct Collapse {
        VolumeId volume;
        ChunkChanges removal;  ///< It begins where the volume's record ends.
        Falls falls;
    };

    AuthorId author;
    std::vector<ResolvedEdit> edits;
    std::vector<ChunkChanges> records;  ///< Of each.
    HeldBrush brush;                    ///< The author's, after this edit.
    std::vector<Collapse> collapses;    ///< It and the next three come from `plan_collapse`.
    std::vector<VolumeId> unsettled;    ///< As in Commit.
    std::vector<RockSeed> undecided;
    std::vector<UnheldGrains> unheld;
    std::vector<VolumeId> spared;  ///< Bodies that an explosion does not throw.
    bool has_shapes = true;        ///< If not, only the records tell what it does.
    std::optional<Cause> cause;    ///< Of a crack: the act that it follows from.
    bool is_slide = false;         ///< As in Commit.

    /// Before `plan_collapse`.
    void drop(std::size_t index) {
        edits.erase(edits.begin() + static_cast<std::ptrdiff_t>(index));
        records.erase(records.begin() + static_cast<std::ptrdiff_t>(index));
    }
};

}  // namespace karst::detail
