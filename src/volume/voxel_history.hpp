#pragma once

#include <deque>
#include <map>

#include "volume/queries.hpp"

namespace karst::detail {

/// Remembers the voxels as they were a short while ago.
class VoxelHistory {
public:
    VoxelHistory(const VolumeSet& volumes, double seconds) : volumes_(volumes), seconds_(seconds) {}

    /// Changes from here on are of this time.
    void advance_to(double time);
    void follow(const Commit& commit);
    double now() const { return now_; }

    Result<std::optional<Hit>> cast(const Ray& ray, double time,
                                    const QueryFilter& filter = {}) const;

private:
    class View;

    struct Version {
        double until;
        ChunkRef chunk;
    };

    void forget_oldest();

    const VolumeSet& volumes_;
    double seconds_, now_ = 0;
    std::multimap<ChunkKey, Version> versions_;  ///< Of one chunk, the oldest first.
    std::deque<std::multimap<ChunkKey, Version>::iterator> by_age_;
    /// Those that changed to the base, which the volume's own bounds would pass over.
    std::deque<std::pair<double, ChunkKey>> reverted_;
};

}  // namespace karst::detail
