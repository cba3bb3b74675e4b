#include "core/maths.hpp"
#include "edit/brush_grid.hpp"
#include "edit/sculpt.hpp"

// Air is convex where no distance is less than the mean of two opposite neighbours. Raising those
// that are takes the ridges down to the hull of the air, and leaves planes and hollows as they are.
namespace karst::detail {
namespace {

/// A distance plus 128. Every CPU has a vector mean and maximum for unsigned bytes.
using Level = std::uint8_t;
using Levels = std::vector<Level>;

constexpr int level_of_zero = 128;
/// Long reaches first, which move a ridge fastest; short ones then even out what they leave.
constexpr std::array reaches = {3, 3, 2, 2, 1, 1};
static_assert(reaches[0] <= Stroke::margin);

// Deep rock may be deeper than it says, so a mean with it would be too high.
void raise_to_mean(const Level* from, std::ptrdiff_t offset, std::span<Level> to) {
    for (Level& level : to) {
        const Level a = from[-offset];
        const Level b = from[offset];
        const auto mean = static_cast<Level>((a + b + 1) >> 1);
        // A step less, or rounding would creep into flat ground.
        const auto target = static_cast<Level>(a == 0 || b == 0 ? 0 : mean - 1);
        level = level < target ? target : level;
        ++from;
    }
}

// Lets deep rock follow a surface that has come nearer.
void raise_to_neighbours(const Level* from, std::ptrdiff_t offset, std::span<Level> to) {
    constexpr Level slope = steps_per_voxel + 1;
    for (Level& level : to) {
        const Level highest = std::max(from[-offset], from[offset]);
        const auto target = static_cast<Level>(highest > slope ? highest - slope : 0);
        level = level < target ? target : level;
        ++from;
    }
}

Levels hull_of(const BrushGrid& brush_grid) {
    Levels levels(brush_grid.size());
    std::ranges::transform(std::span(brush_grid.distance(), brush_grid.size()), levels.begin(),
                           [](Steps steps) { return static_cast<Level>(steps + level_of_zero); });
    const VoxelBox& part = brush_grid.part();
    const std::size_t first = brush_grid.box().index(part.min);
    const std::size_t count = brush_grid.box().index(part.max - 1) + 1 - first;
    const auto [x, y, z] = brush_grid.strides();
    const std::array lines = {x,     y,     z,         x + y,     x - y,     x + z,    x - z,
                              y + z, y - z, x + y + z, x + y - z, x - y + z, x - y - z};
    Levels raised = levels;
    // One long run is faster than rows. What it makes of the margins between them is not kept.
    const std::span run(&raised[first], count);
    for (const int reach : reaches) {
        for (const std::ptrdiff_t line : lines) raise_to_mean(&levels[first], line * reach, run);
        for (const std::ptrdiff_t line : {x, y, z}) raise_to_neighbours(&levels[first], line, run);
        for_each_row(part, [&](VoxelPos row) {
            const std::size_t at = brush_grid.box().index(row);
            std::copy_n(&raised[at], part.size().x, &levels[at]);
        });
    }
    return levels;
}

/// How much of the way to the hull a voxel goes, from 0 to 1.
double share_of(const DigSmoothing& smoothing, double facing, double from_centre) {
    const double radius = in_voxels(smoothing.radius);
    const double inside = std::clamp((radius - from_centre) / std::max(radius / 4, 1.0), 0.0, 1.0);
    // Slopes up to 45° are floor, and those from about 75° are wall.
    const double floor = std::clamp((facing - 0.25) / 0.45, 0.0, 1.0);
    return inside * (smoothing.walls + (smoothing.floor - smoothing.walls) * floor) / 255;
}

/// A crater's rim and a thin wall are convex too, so smoothing fades out over the band inside this.
Solid limit_around(Solid solid) {
    const std::int64_t size =
        solid.kind == Solid::Kind::capsule ? solid.half_size[0] : std::ranges::min(solid.half_size);
    for (std::int64_t& half : solid.half_size) half += size / 5 + band * Solid::unit;
    return solid;
}

void approach_hull(const DigSmoothing& smoothing, const Solid& limit, BrushGrid& brush_grid) {
    std::vector<Steps> to_limit(brush_grid.size() + GridView::slack, deep_air);
    add_solid(limit, brush_grid.box(), to_limit.data());
    const Levels hull = hull_of(brush_grid);
    const Vec3 centre = limit.centre_in_voxels();
    const Vec3 up = direction_of(smoothing.up);
    const auto strides = brush_grid.strides();
    const Steps* const distance = brush_grid.distance();
    Steps* const next = brush_grid.next();
    const std::int32_t end = brush_grid.part().max.x;
    for_each_row(brush_grid.part(), [&](VoxelPos at) {
        for (std::size_t i = brush_grid.box().index(at); at.x < end; ++at.x, ++i) {
            const int gap = hull[i] - level_of_zero - distance[i];
            if (gap == 0 || to_limit[i] >= 0) continue;
            const auto slope = [&](int axis) {
                return 1.0 * (hull[i + strides[axis]] - hull[i - strides[axis]]);
            };
            const double facing = dot(normalized({slope(0), slope(1), slope(2)}), up);
            const double share = share_of(smoothing, facing, length(centre_of(at) - centre)) *
                                 to_limit[i] / deep_rock;
            next[i] = static_cast<Steps>(distance[i] + floor_to_grid(gap * share + 0.5));
        }
    });
}

}  // namespace

void smooth_dig(const DigSmoothing& smoothing, std::span<const Solid> dug, const Palette& palette,
                Draft& draft, const GroundAround* around) {
    for (const Solid& solid : dug) {
        const Solid limit = limit_around(solid);
        const VoxelBox part = smoothing.box_around(solid) & limit.box() & draft.extent();
        if (part.empty()) continue;
        BrushGrid brush_grid(draft, part, palette, 1);
        if (around != nullptr) brush_grid.fill_beyond_sides(draft, *around, dug);
        approach_hull(smoothing, limit, brush_grid);
        brush_grid.commit();
        brush_grid.write_to(draft, EditSource::dig);
    }
}

}  // namespace karst::detail
