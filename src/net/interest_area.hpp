#pragma once

#include <karst/server.hpp>

#include "volume/volume_state.hpp"

namespace karst::detail {

/// A chunk of one level of detail.
struct LevelPos {
    int level = 0;
    ChunkPos position;
    friend auto operator<=>(const LevelPos&, const LevelPos&) = default;
};

struct LevelHash {
    std::size_t operator()(LevelPos chunk) const noexcept {
        return GridHash()(chunk.position) + static_cast<std::size_t>(chunk.level);
    }
};

/// Which chunks of a volume a client gets: a ball of full detail about a centre, and around that a
/// ring of each coarser level. It makes the coarse chunks inside a ring from its finer ones.
class InterestArea {
public:
    InterestArea(const VolumeState& volume, const ServerDef& def, Vec3 centre);

    int last_level() const { return last_level_; }
    /// Whether they still reach far enough for a player at that point of the volume's space.
    bool serves(Vec3 point) const;

    /// Metres from the centre to that point.
    double offset_of(Vec3 point) const { return length(point - centre_) * voxel_size_; }

    bool wants(LevelPos chunk) const { return holds(chunk, 1); }
    /// A little more, so that a player who paces gets nothing twice.
    bool keeps(LevelPos chunk) const { return holds(chunk, 1.2); }
    /// Holds all that it wants of the level.
    ChunkBox box(int level) const;

    /// Metres from the centre to its nearest point.

    double distance_to(LevelPos chunk) const;
    /// Metres from the centre to its furthest corner.
    double far_distance_to(LevelPos chunk) const;

private:
    double radius(int level) const;
    bool holds(LevelPos chunk, double slack) const;

    Vec3 centre_;
    VoxelBox extent_;
    double voxel_size_;
    double detail_, whole_;  ///< In voxels.
    int last_level_;
};

}  // namespace karst::detail
