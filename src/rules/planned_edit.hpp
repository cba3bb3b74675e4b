#pragma once

#include "bodies/fragment_set.hpp"
#include "rules/resolve.hpp"

namespace karst::detail {

/// An edit that has been worked out, and has changed nothing yet.
struct PlannedEdit {
    /// What falls out of one volume.
    struct Collapse {
        ChunkChanges removal;  ///< It begins where the volume's record ends.
        Falls falls;
    };

    AuthorId author;
    std::vector<ResolvedEdit> edits;
    std::vector<ChunkChanges> records;  ///< Of each.
    HeldBrush brush;                    ///< The author's, after this edit.
    std::vector<Collapse> collapses;    ///< Of each, once `plan_collapse` has run.
    std::vector<VolumeId> spared;       ///< Bodies that an explosion does not throw.
    bool has_shapes = true;             ///< If not, only the records tell what it does.

    /// Before `plan_collapse`.
    void drop(std::size_t index) {
        edits.erase(edits.begin() + static_cast<std::ptrdiff_t>(index));
        records.erase(records.begin() + static_cast<std::ptrdiff_t>(index));
    }
};

}  // namespace karst::detail
