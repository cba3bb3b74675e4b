#include "ground/spline_course.hpp"

#include <set>

#include "core/checks.hpp"

namespace karst::detail {
namespace {

/// In voxels, between the centres of four columns. The box has two of them along X and Z.
std::optional<double> top_within(const Base& ground, const VoxelBox& box, double x, double z) {
    constexpr int most_sampled = 32;
    VoxelBox tall = box;
    ++tall.max.y;
    if (ground.side(tall) == Side::air) return {};
    if (box.size().y > most_sampled) {
        const auto [lower, upper] = box.halves();
        const std::optional<double> top = top_within(ground, upper, x, z);
        return top ? top : top_within(ground, lower, x, z);
    }
    Grid grid;
    grid.reset(tall);
    ground.sample(grid.view());
    const auto distance_at = [&](std::int32_t y) {
        const auto along_x = [&](std::int32_t row) {
            const Steps* const steps = grid.distance() + tall.index({box.min.x, y, row});
            return to_voxels(steps[0]) * (1 - x) + to_voxels(steps[1]) * x;
        };
        return along_x(box.min.z) * (1 - z) + along_x(box.min.z + 1) * z;
    };
    for (std::int32_t y = box.max.y; y-- > box.min.y;) {
        const double own = distance_at(y);
        const double above = distance_at(y + 1);
        if (own < 0 && above >= 0) return y + 0.5 + own / (own - above);
    }
    return {};
}

double ground_under(const SplinePoint& point, const Base& ground, const LevelScale& gauge) {
    const VoxelBox& bounds = ground.bounds();
    // Near a side the distances are those to the side.
    const auto inside = [&](int axis, double metres) {
        const double inset = std::min(band + 0.5, bounds.size()[axis] / 2.0);
        return std::clamp(metres / gauge.voxel_size + parts(gauge.centre)[axis],
                          bounds.min[axis] + inset, bounds.max[axis] - inset) -
               0.5;
    };
    const double x = inside(0, point.x);
    const double z = inside(2, point.z);
    const VoxelPos first{floor_to_grid(x), bounds.min.y, floor_to_grid(z)};
    const std::optional<double> top = top_within(
        ground, {first, {first.x + 2, bounds.max.y, first.z + 2}}, x - first.x, z - first.z);
    return top ? (*top - gauge.centre.y) * gauge.voxel_size : 0;
}

Vec3 chord_after(const Spline& spline, std::size_t i) {
    const SplinePoint &from = spline.points[i], &to = spline.points[i + 1];
    return {to.x - from.x, 0, to.z - from.z};
}

void run_downhill(const Spline& spline, std::vector<double>& heights) {
    const std::size_t last = heights.size() - 1;
    const bool is_forward = heights.front() >= heights.back();
    for (std::size_t n = 1; n <= last; ++n) {
        const std::size_t i = is_forward ? n : last - n;
        if (!spline.points[i].y)
            heights[i] = std::min(heights[i], heights[is_forward ? i - 1 : i + 1]);
    }
}

void even_out_grade(const Spline& spline, std::vector<double>& heights) {
    std::vector<double> way(heights.size());
    for (std::size_t i = 1, fixed = 0; i < heights.size(); ++i) {
        way[i] = way[i - 1] + length(chord_after(spline, i - 1));
        if (!spline.points[i].y && i + 1 < heights.size()) continue;
        const double grade = (heights[i] - heights[fixed]) / std::max(way[i] - way[fixed], 1e-9);
        for (std::size_t between = fixed + 1; between < i; ++between)
            heights[between] = heights[fixed] + grade * (way[between] - way[fixed]);
        fixed = i;
    }
}

/// The line as it passes through one point.
struct Knot {
    Vec3 position;
    double width = 0;
    Vec3 heading = {};  ///< Level, and of unit length unless the line turns right back.
    double grade = 0;
};

std::vector<Knot> knots_of(const Spline& spline, std::span<const double> ground) {
    const std::size_t count = spline.points.size();
    std::vector<double> heights(count);
    for (std::size_t i = 0; i < count; ++i)
        heights[i] = spline.points[i].y.value_or(ground[i] + spline.points[i].offset);
    if (spline.kind == SplineKind::river) run_downhill(spline, heights);
    if (spline.kind == SplineKind::tunnel) even_out_grade(spline, heights);

    std::vector<Knot> knots(count);
    for (std::size_t i = 0; i < count; ++i) {
        const SplinePoint& point = spline.points[i];
        knots[i] = {{point.x, heights[i], point.z}, point.width.value_or(spline.width)};
    }
    if (count < 2) return knots;
    const auto heading_after = [&](std::size_t i) { return normalized(chord_after(spline, i)); };
    const auto grade_after = [&](std::size_t i) {
        return (heights[i + 1] - heights[i]) / std::max(length(chord_after(spline, i)), 1e-9);
    };
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t before = i > 0 ? i - 1 : 0;
        const std::size_t after = std::min(i, count - 2);
        knots[i].heading = normalized(heading_after(before) + heading_after(after));
        // The harmonic mean keeps the heights between those of the points.
        const double product = grade_after(before) * grade_after(after);
        if (product > 0) knots[i].grade = 2 * product / (grade_after(before) + grade_after(after));
    }
    // An end mirrors the next heading, so that its span is an even arc.
    const auto mirrored = [](Vec3 heading, Vec3 chord) {
        return chord * (2 * dot(heading, chord)) - heading;
    };
    knots.front().heading = mirrored(knots[1].heading, heading_after(0));
    knots.back().heading = mirrored(knots[count - 2].heading, heading_after(count - 2));
    return knots;
}

/// Those of a cubic Hermite curve, from `from` up to but without `to`.
void add_stations(const Knot& from, const Knot& to, std::size_t point,
                  std::vector<SplineStation>& stations) {
    constexpr double longest_step = 16, most_steps = 64;
    const Vec3 chord = to.position - from.position;
    const double run = length({chord.x, 0, chord.z});
    const auto swerve_at = [&](const Knot& knot) {
        return (knot.heading + Vec3{.y = knot.grade}) * run - chord;
    };
    const Vec3 start = swerve_at(from);
    const Vec3 end = swerve_at(to);
    // So many keep the line within about 3 cm of the curve.
    const double bend = length(start) + length(end) + std::abs(to.width - from.width);
    const double steps =
        std::clamp(std::ceil(std::max(4 * std::sqrt(bend), run / longest_step)), 1.0, most_steps);
    for (int step = 0; step < static_cast<int>(steps); ++step) {
        const double t = step / steps;
        stations.push_back({from.position + chord * t + (start * (1 - t) - end * t) * (t * (1 - t)),
                            from.width + (to.width - from.width) * t * t * (3 - 2 * t), point});
    }
}

}  // namespace

std::vector<double> survey_splines(std::span<const Spline> splines, const Base& ground,
                                   const LevelScale& gauge) {
    std::vector<double> heights;
    for (const Spline& spline : splines) {
        for (const SplinePoint& point : spline.points)
            heights.push_back(point.y ? 0 : ground_under(point, ground, gauge));
    }
    return heights;
}

std::vector<SplineStation> trace_spline(const Spline& spline, std::span<const double> ground) {
    if (spline.points.empty()) return {};
    const std::vector<Knot> knots = knots_of(spline, ground);
    std::vector<SplineStation> stations;
    for (std::size_t i = 0; i + 1 < knots.size(); ++i)
        add_stations(knots[i], knots[i + 1], i, stations);
    stations.push_back({knots.back().position, knots.back().width, knots.size() - 1});
    return stations;
}

Result<> check_splines(std::span<const Spline> splines) {
    std::set<std::string_view> names;
    std::size_t points = 0;
    for (const Spline& spline : splines) {
        if (!names.insert(spline.name).second)
            return Error{.message = "two splines are called " + in_quotes(spline.name)};
        points += spline.points.size();
    }
    if (points <= Spline::max_points) return {};
    return Error{ErrorCode::too_large, "its splines have " + std::to_string(points) +
                                           " points; the limit is " +
                                           std::to_string(Spline::max_points)};
}

}  // namespace karst::detail
