#pragma once

#include <span>
#include <vector>

#include "smoke/cloud_state.hpp"

namespace karst::detail {

// What the game sees of a cloud.

/// A hole, and when it was opened.
struct TimedHole {
    SmokeHole hole;
    Millis opened = 0;
    std::uint64_t serial = 0;

    Millis closes() const { return opened + to_millis(hole.seconds); }
    /// With the radii that it has at a time while it is open.
    SmokeHole at(Millis time) const;
};

/// Metres of full density on a segment, outside the holes.
double thickness_along(const CloudState& cloud, Millis time, WorldPos from, WorldPos to,
                       std::span<const SmokeHole> holes);
std::vector<Bounds> merged_boxes(const CloudState& cloud, Millis time);
/// Whether the hole may reach into the box.
bool touches(const SmokeHole& hole, const Bounds& bounds);

/// The grid that a renderer was last given.
class GridCopy {
public:
    SmokeGrid refresh(const CloudState& cloud, Millis time);

private:
    std::shared_ptr<const Spread> spread_;
    SmokeBox box_;
    std::vector<std::uint8_t> density_, order_;
};

}  // namespace karst::detail
