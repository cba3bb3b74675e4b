#pragma once

#include <karst/server.hpp>

#include "volume/volume_state.hpp"

namespace karst::detail {

/// What the server says that a player needs ground for.
struct Whereabouts {
    WorldPos position;
    VolumeId interior;
    std::vector<Sphere> interests;
};

/// Which chunks of a volume a client gets unasked: those of each level within a ball about the
/// player, twice as large as that of the level before; and full detail at their points of interest.
/// It makes the coarse chunks within the first ball itself.
class InterestArea {
public:
    InterestArea(const VolumeState& volume, const ServerDef& def, const Whereabouts& player);

    int last_level() const { return static_cast<int>(centres_.size()) - 1; }
    /// Moves the balls whose middle the player has left, and gives a bit for each level that has
    /// changed.
    unsigned follow(const Whereabouts& player);
    /// Metres from the centre of the first ball to the player.
    double offset() const { return offset_; }

    bool wants(LevelPos chunk) const;
    /// Whether it may want any of them. With `slack` its balls count as so many times as large.
    bool meets(int level, const ChunkBox& chunks, double slack = 1) const;
    /// Each holds what it wants of the level for one ball. The first is the player's.
    std::vector<ChunkBox> boxes(int level) const;

    /// Metres that decide when it is sent. Coarse chunks come after all of the first ball.
    double turn_of(LevelPos chunk) const;
    /// Metres from the player's ball's centre to their nearest point.
    double distance_to(int level, const ChunkBox& chunks) const;

private:
    /// In voxels of full detail.
    struct Ball {
        Vec3 centre;
        double radius = 0;
    };

    Vec3 in_volume(WorldPos point) const;
    Ball ball_of(int level) const;
    bool follow_interests(const std::vector<Sphere>& interests);

    const VolumeState& volume_;
    double voxel_size_;
    double detail_, whole_;  ///< In voxels.
    std::vector<Vec3> centres_;
    std::vector<Ball> interests_;
    double offset_ = 0;
};

}  // namespace karst::detail
