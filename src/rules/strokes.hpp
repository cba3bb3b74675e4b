#pragma once

#include <cstdint>

#include <karst/edit.hpp>

#include "edit/stroke.hpp"
#include "field/frame.hpp"

// The API's brushes, from world space into a volume's.
namespace karst::detail {

/// The steps that a held brush takes in one call, and how many it took before.
struct HeldSteps {
    int count = 0;
    std::uint32_t first = 0;
};

/// Turns the seconds for which a brush is held into whole steps, and keeps the remainder.
class HeldBrush {
public:
    static constexpr int steps_per_second = 30;

    /// From 0 to 8.
    HeldSteps advance(double seconds);

private:
    /// Of a step. The head start outweighs what rounding takes from a sum of frame times.
    double remainder_ = 1.0 / 1024;
    std::uint32_t taken_ = 0;
};

/// `steps` counts only if the brush is held. The caller refuses a stroke with too much `work()`.
Stroke to_stroke(const Sculpt& sculpt, const Frame& frame, MaterialId material, HeldSteps steps);
DigSmoothing to_smoothing(const Smoothing& smoothing, const Frame& frame);

}  // namespace karst::detail
