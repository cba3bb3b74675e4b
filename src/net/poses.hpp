#pragma once

#include <deque>
#include <map>

#include "core/bytes.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

// The poses of bodies on the wire, and on a client.

/// Seconds from one packet of poses to the next.
inline constexpr double pose_interval = 1.0 / 15;

/// To a millimetre and about a hundredth of a degree, from the place of the volume's definition.
void write_pose(ByteWriter& out, const VolumeState& volume);
/// Exact, for a body that rests or is new, or for a volume that is no body.
void write_motion(ByteWriter& out, const VolumeState& volume, double time);

/// Moves a client's bodies, and the volumes that the game drives, between the places that it has
/// been sent.
class PoseTracks {
public:
    explicit PoseTracks(VolumeSet& volumes) : volumes_(volumes) {}

    // These two mark `in` as failed if it is damaged.
    void receive_poses(ByteReader& in);
    /// `home` is the place of the volume's definition.
    Result<> receive_motion(ByteReader& in, const VolumeState& volume, const Transform& home);
    void forget(VolumeId volume);

    /// Shows them as they were at that time of the server's.
    void show(double time);
    /// Puts the volumes that the game drives where they were last said to be.
    void finish_drives();

private:
    struct Track {
        double exact_at = 0;  ///< Older poses have been overtaken.
        std::map<double, Transform> poses;
    };

    /// The latest places of a volume that the game moves.
    struct Drive {
        std::map<double, Transform> places;
        bool is_shown = true;  ///< Whether it is at the last.
    };

    Result<> move_home(const VolumeState& volume, const Transform& home, double time, bool glides);

    VolumeSet& volumes_;
    std::map<VolumeId, Track> tracks_;
    std::map<VolumeId, Drive> drives_;
};

}  // namespace karst::detail
