#pragma once

#include "stream/viewers.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// Decides which edited chunks are in memory: those near a viewer, and of the others the last used.
class ChunkEvictor {
public:
    ChunkEvictor(VolumeSet& volumes, std::int64_t budget) : volumes_(volumes), budget_(budget) {}

    /// Has the workers read what is near the viewers that have moved.
    void prefetch(const Viewers& viewers);
    /// Drops saved chunks until the rest are within the budget.
    void trim(const Viewers& viewers);
    /// Whether it takes a save to get there.
    bool is_pressed() const;

private:
    std::int64_t bytes() const;

    VolumeSet& volumes_;
    std::int64_t budget_;
    std::int64_t left_after_trim_ = 0;
    std::map<ViewerId, WorldPos> fetched_;
    VolumeId newest_;  ///< When those were.
    ViewerId turn_;
};

}  // namespace karst::detail
