#pragma once

#include <span>
#include <vector>

#include "smoke/settings.hpp"

namespace karst::detail {

/// A curve of points over the last `fade` before one time. A voxel is as far faded as the curve was
/// above its share for that long, so a curve may also fall.
class CurveWindow {
public:
    /// A voxel's share is in this many parts.
    static constexpr double parts = 1 << 30;

    /// `points` are in order of time. `age` is from the start of the phase, which takes `length`.
    /// If `ends_full`, the curve is above all shares after its last point.
    CurveWindow(std::span<const CurvePoint> points, Millis length, Millis fade, Millis age,
                bool ends_full);

    /// For how long it was above a share.
    Millis time_above(std::int32_t share) const;

private:
    struct Slope {
        double length, low, high;
    };

    std::vector<Slope> slopes_;
};

}  // namespace karst::detail
