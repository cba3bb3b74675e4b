#pragma once

#include <span>
#include <vector>

#include "smoke/curves.hpp"
#include "smoke/lattice.hpp"
#include "smoke/settings.hpp"

namespace karst::detail {

/// When a cloud's phases begin.
struct Schedule {
    Millis started = never;  ///< While it is idle.
    Millis stopped = never;  ///< On demand.

    Millis dissipates_at(const SmokeDef& def) const;
    SmokePhase phase_at(const SmokeDef& def, Millis time) const;
    friend bool operator==(const Schedule&, const Schedule&) = default;
};

/// A cloud's voxels among one state of its walls. It never changes, and gives their densities at
/// any time.
class Spread {
public:
    /// What decides a spread, besides the cloud's definition and the spread before it.
    struct Cause {
        Millis since = 0;
        SmokePos source;
        WallMap walls;  ///< Those that the flood asked for.
    };

    struct Voxel {
        SmokePos at;
        std::uint8_t order = 0;
        /// Milliseconds from the start, and from that of dissipation. In a phase that has a curve
        /// of points it is the voxel's share, as in CurveWindow.
        std::int32_t comes = 0, goes = 0;
        Millis flows_in = -never, gives_way = never;  ///< When walls changed.
    };

    /// The clocks that a density depends on, worked out once for all voxels.
    class Moment {
    public:
        Moment(const SmokeDef& def, const Schedule& schedule, Millis time);
        std::uint8_t density_of(const Voxel& voxel) const;

    private:
        Millis time_, grown_, waned_, fade_;
        std::optional<CurveWindow> growth_, clearing_;  ///< For curves of points.
    };

    /// This long after a spread's `since`, nothing shows of the one before it.
    static Millis memory_of(const SmokeDef& def);

    Spread(Cause cause, std::span<const SmokePos> order, const SmokeDef& def, std::uint32_t seed,
           const Spread* before);

    const Cause& cause() const { return cause_; }
    /// Of its order.
    std::uint32_t checksum() const { return checksum_; }
    /// In order of arrival, and then those that give way.
    std::span<const Voxel> voxels() const { return voxels_; }
    const SmokeBox& box() const { return box_; }
    /// Null if there is none.
    const Voxel* find(SmokePos at) const;

private:
    void follow(const Spread& before, const SmokeDef& def);
    void index();

    Cause cause_;
    std::uint32_t checksum_ = 0;
    std::vector<Voxel> voxels_;
    SmokeBox box_;
    std::vector<std::uint32_t> slots_;  ///< For the box: 0, or one more than a voxel's index.
};

std::uint32_t checksum_of(std::span<const SmokePos> order);

}  // namespace karst::detail
