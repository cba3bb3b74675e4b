#include "ground/spline_water.hpp"

#include "ground/spline_base.hpp"

namespace karst::detail {
namespace {

/// Parts of a river's depth: what stays dry of it at its foot, and what it starts with on a slope.
constexpr double freeboard = 0.35, shallows = 0.2;

/// Places on the middle line that lie in the volume, from the head down, and close enough for
/// circles as wide as the bed to cover it.
std::vector<SplineStation> river_stops(const SplineShape& shape, const Base& base,
                                       const LevelScale& gauge) {
    constexpr double most_stops = 1 << 14;
    const std::vector<SplineStation>& line = shape.stations();
    double whole = 0;
    for (std::size_t i = 1; i < line.size(); ++i)
        whole += length(line[i].position - line[i - 1].position);
    std::vector<SplineStation> stops;
    const auto add = [&](const SplineStation& stop) {
        const VoxelPos voxel = voxel_at(stop.position / gauge.voxel_size + gauge.centre);
        if (base.room_at(voxel).grown(-band).contains(voxel)) stops.push_back(stop);
    };
    double next = 0;
    for (std::size_t i = 1; i < line.size(); ++i) {
        const Vec3 chord = line[i].position - line[i - 1].position;
        const double step = std::max({line[i].width / 3, whole / most_stops, 0.25});
        while (next < length(chord)) {
            add({line[i - 1].position + normalized(chord) * next, line[i].width});
            next += step;
        }
        next -= length(chord);
    }
    if (whole > 0) add(line.back());
    if (whole > 0 && line.front().position.y < line.back().position.y) std::ranges::reverse(stops);
    return stops;
}

/// One column takes or gives only so much, so they lie in a row across the bed.
void add_across(const SplineStation& at, Vec3 along, double below, double rate,
                const Transform& place, std::vector<WaterSource>& sources) {
    constexpr int count = 9;
    const Vec3 across = normalized({along.z, 0, -along.x}) * (at.width / 2);
    for (int i = 0; i < count; ++i) {
        const Vec3 point = at.position + across * (i / (count - 1.0) - 0.5) - Vec3{.y = below};
        sources.push_back({place.to_world(point), rate / count});
    }
}

}  // namespace

WaterDef water_of_rivers(const Base& base, const Frame& frame) {
    WaterDef water;
    const SplineBase* const splines = splines_of(base);
    if (splines == nullptr) return water;
    const Transform& place = frame.transform();
    for (const PavedSpline& spline : splines->splines()) {
        const Spline& river = spline.shape->def();
        if (river.kind != SplineKind::river || river.flow == 0) continue;
        const std::vector<SplineStation> stops = river_stops(*spline.shape, base, splines->gauge());
        if (stops.size() < 2) continue;
        const SplineStation& foot = stops.back();
        add_across(stops[0], stops[1].position - stops[0].position, river.depth / 2, river.flow,
                   place, water.springs);
        add_across(foot, foot.position - stops[stops.size() - 2].position, freeboard * river.depth,
                   1000, place, water.drains);
        for (std::size_t i = 0; i < stops.size(); ++i) {
            const Vec3 at = stops[i].position;
            const double level =
                std::min(at.y, std::max(foot.position.y,
                                        at.y - (1 - freeboard - shallows) * river.depth)) -
                freeboard * river.depth;
            // On a steep stretch a lake would stand over the rims below it.
            const auto is_dry_at = [&](std::size_t other) {
                return stops[std::min(other, stops.size() - 1)].position.y > level;
            };
            if (is_dry_at(i + 2) && is_dry_at(i - std::min<std::size_t>(i, 2)))
                water.lakes.push_back({place.to_world({at.x, level, at.z}), 0.6 * stops[i].width});
        }
    }
    return water;
}

}  // namespace karst::detail
