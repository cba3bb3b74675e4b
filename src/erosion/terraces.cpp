#include "erosion/terraces.hpp"

namespace karst::detail {
namespace {

/// From the steeper side along each axis, which on a riser is the riser's own.
float steepest_slope(const HeightField& field, std::size_t i) {
    std::array<float, 2> slopes{};
    for (const std::size_t way : {0U, 1U, 4U, 5U}) {
        const float slope = std::abs(field.height[i + field.offsets[way]] - field.height[i]);
        if (slope > slopes[way % 2]) slopes[way % 2] = slope;
    }
    return std::sqrt(slopes[0] * slopes[0] + slopes[1] * slopes[1]);
}

}  // namespace

// Rounding each height to a tread would give risers the grid's zigzag. So the ground is steepened
// about the line where it is halfway between two treads, and that line stays where it is.
void terrace_once(HeightField& field, const Terraces& terraces, float most,
                  std::span<const float> weights) {
    const float half = terraces.rise / 2;
    const float riser_slope = std::min(terraces.rise / 2.5F, 2.0F);
    std::vector<float> next = field.height;
    for (int row = 0; row < field.depth; ++row) {
        field.for_each_in(row, [&](std::size_t i) {
            const float height = field.height[i];
            const float halfway =
                terraces.level +
                std::floor((height - terraces.level) / terraces.rise) * terraces.rise + half;
            const float steeper =
                std::max(riser_slope / std::max(steepest_slope(field, i), 1e-4F), 1.0F);
            const float target = halfway + std::clamp((height - halfway) * steeper, -half, half);
            const float pace = most * weights[i];
            const float move = std::clamp((target - height) * std::min(4 * pace, 0.5F),
                                          -pace / field.limits[i].hardness_at(height), pace);
            next[i] = field.limits[i].clamped(height + move);
        });
    }
    field.height = std::move(next);
}

}  // namespace karst::detail
