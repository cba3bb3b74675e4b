#pragma once

#include <unordered_set>
#include <vector>

#include "stream/viewers.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

/// Which pieces of one volume are wanted, and which of those are out of date. It keeps whole
/// regions of pieces, and never looks inside one that the base knows to be all air or all rock.
class Coverage {
public:
    explicit Coverage(const VolumeState& volume) : volume_(&volume) {}

    /// Follows the viewers. Gives the regions that they left behind, in order.
    std::vector<RegionPos> follow(const Viewers& viewers);
    bool is_behind(const Viewers& viewers) const;

    void mark_changed(const VoxelBox& voxels);
    /// The wanted pieces whose voxels changed since the last call.
    std::vector<ChunkPos> take_changed();

    /// In metres, from a viewer to the nearest region that is wanted and not meshed.
    std::optional<double> next_distance() const;
    /// The pieces of that region.
    std::vector<ChunkPos> take_next();

private:
    struct Waiting {
        double distance;
        RegionPos region;
        friend auto operator<=>(const Waiting&, const Waiting&) = default;
    };

    const VolumeState* volume_;
    Sight sight_;
    std::unordered_set<RegionPos, GridHash> meshed_;
    std::vector<Waiting> waiting_;   ///< The nearest is last.
    std::vector<ChunkPos> changed_;  ///< In any order, and some more than once.
};

}  // namespace karst::detail
