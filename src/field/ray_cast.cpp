#include "field/ray_cast.hpp"

#include <limits>

#include "core/cubic.hpp"
#include "core/maths.hpp"

namespace karst::detail {
namespace {

/// Voxels. A shorter gap or span comes from rounding, or from touching an edge.
constexpr double hair = 1e-5;

class RayCaster {
public:
    RayCaster(RockView& rock, const VoxelRay& ray, double enough)
        : rock_(rock), ray_(ray), enough_(enough) {}

    // The stride halves where the bounds cannot tell air from rock, and grows again where they can.
    // Doubling it at once would make every other question a wasted one.
    Result<std::vector<RockSpan>> cast() && {
        constexpr double longest_stride = 256;  // A longer one costs more than it could skip.
        const VoxelBox extent = rock_.field().extent();
        const RayStretch whole = part_within(corner_of(extent.min), corner_of(extent.max), ray_);
        double stride = longest_stride;
        for (double from = whole.from; from <= whole.to && !is_done();) {
            const RayStretch stretch{from, std::min(from + stride, whole.to)};
            const VoxelBox voxels = voxels_along(stretch);
            const Side side = rock_.field().side(voxels);
            if (side == Side::either && stretch.to - from > longest_ray_walk + hair) {
                stride = std::max(longest_ray_walk, (stretch.to - from) / 2);
                continue;
            }
            if (side != Side::air) {
                if (auto pinned = rock_.pin(voxels); !pinned) return pinned.error();
                walk(stretch);
            }
            from += stride;
            if (side != Side::either) stride = std::min(stride * 1.2, longest_stride);
        }
        return std::move(spans_);
    }

private:
    bool is_done() const { return !spans_.empty() && thickness_ >= enough_; }

    VoxelBox voxels_along(RayStretch stretch) const {
        const VoxelBox cells = VoxelBox::of(Cell::around(ray_.at(stretch.from))) |
                               VoxelBox::of(Cell::around(ray_.at(stretch.to)));
        return {cells.min, cells.max + 1};
    }

    /// Steps through cubes, or through cells, which lie half a voxel further along each axis.
    void walk(RayStretch stretch) {
        const Vec3 shift = rock_.is_blocky() ? Vec3{} : centre_of({});
        VoxelPos place = voxel_at(ray_.at(stretch.from) - shift);
        for (double at = stretch.from; !is_done();) {
            const auto [exit, axis] = exit_from(corner_of(place) + shift);
            const double end = std::clamp(exit, at, stretch.to);
            const RayStretch own = within_reach(place, {at, end});
            if (own.from <= own.to && !rock_.is_blocky()) {
                cross(rock_.cell(place), own);
            } else if (own.from <= own.to && exit > hair) {
                // Without the hair, a ray could not leave the face that it starts on.
                add({own.from, own.to, rock_.material(place)});
            }
            if (exit >= stretch.to) return;
            place[axis] += parts(ray_.direction)[axis] > 0 ? 1 : -1;
            at = end;
        }
    }

    RayStretch within_reach(VoxelPos place, RayStretch stretch) const {
        if (rock_.joined() == nullptr) return stretch;
        const Sides reach = rock_.reach_at(place);
        const RayStretch within = part_within(reach.min, reach.max, ray_);
        return {std::max(stretch.from, within.from), std::min(stretch.to, within.to)};
    }

    /// Where, and across which axis, the ray leaves the unit cube with that least corner.
    std::pair<double, int> exit_from(Vec3 corner) const {
        std::pair<double, int> exit{std::numeric_limits<double>::infinity(), 0};
        for (int axis = 0; axis < 3; ++axis) {
            const double direction = parts(ray_.direction)[axis];
            if (direction == 0) continue;
            const double face = parts(corner)[axis] + (direction > 0 ? 1 : 0);
            exit = std::min(exit, {(face - parts(ray_.origin)[axis]) / direction, axis});
        }
        return exit;
    }

    void cross(const Cell& cell, RayStretch stretch) {
        if (!cell.has_rock()) return;
        if (!cell.has_air()) return add_materials(cell, stretch);
        const Cubic distance = cell.distance_along(ray_.at(stretch.from), ray_.direction);
        double from = 0;
        for (const double to : distance.monotone_ends(stretch.to - stretch.from)) {
            const bool starts_in_rock = distance(from) < 0;
            const bool ends_in_rock = distance(to) < 0;
            if (starts_in_rock || ends_in_rock) {
                add_materials(cell,
                              {stretch.from + (starts_in_rock ? from : distance.root(from, to)),
                               stretch.from + (ends_in_rock ? to : distance.root(to, from))});
            }
            from = to;
        }
    }

    // Rock has the material of the nearest corner that has one. A corner further along the ray
    // takes over at the plane halfway to it.
    void add_materials(const Cell& cell, RayStretch stretch) {
        const std::uint8_t any = std::ranges::max(cell.material);
        if (std::ranges::all_of(cell.material,
                                [&](std::uint8_t id) { return id == any || id == 0; }))
            return add({stretch.from, std::max(stretch.from, stretch.to), {any}});
        for (int corner = cell.nearest_rock(ray_.at(stretch.from));;) {
            const int nearest = corner;
            double end = stretch.to;
            for (int other = 0; other < 8; ++other) {
                const Vec3 step = cell.centre(other) - cell.centre(nearest);
                const double approach = dot(step, ray_.direction);
                if (cell.material[other] == 0 || approach < 1e-9) continue;
                const double plane =
                    dot(cell.centre(nearest) + step / 2 - ray_.origin, step) / approach;
                if (plane >= end) continue;
                end = plane;
                corner = other;
            }
            end = std::max(end, stretch.from);
            add({stretch.from, end, {cell.material[nearest]}});
            if (corner == nearest) return;
            stretch.from = end;
        }
    }

    void add(const RockSpan& span) {
        if (!span.material || is_done()) return;
        thickness_ += span.to - span.from;
        const auto continues = [&](const RockSpan& last) {
            return last.material == span.material && span.from - last.to < hair;
        };
        if (!spans_.empty() && !continues(spans_.back()) &&
            spans_.back().to - spans_.back().from < hair) {
            spans_.pop_back();
        }
        if (spans_.empty() || !continues(spans_.back())) spans_.push_back(span);
        spans_.back().to = span.to;
    }

    RockView& rock_;
    const VoxelRay& ray_;
    double enough_;
    std::vector<RockSpan> spans_;
    double thickness_ = 0;
};

}  // namespace

Result<std::vector<RockSpan>> cast_ray(RockView& rock, const VoxelRay& ray, double enough) {
    return RayCaster(rock, ray, enough).cast();
}

RayStretch part_within(Vec3 low, Vec3 high, const VoxelRay& ray) {
    RayStretch stretch{0, ray.length};
    for (int axis = 0; axis < 3; ++axis) {
        const double to_low = parts(low - ray.origin)[axis];
        const double to_high = parts(high - ray.origin)[axis];
        const double direction = parts(ray.direction)[axis];
        if (std::abs(direction) < 1e-100) {
            if (to_low > 0 || to_high < 0) return {1, 0};
            continue;
        }
        stretch.from = std::max(stretch.from, std::min(to_low / direction, to_high / direction));
        stretch.to = std::min(stretch.to, std::max(to_low / direction, to_high / direction));
    }
    return stretch;
}

}  // namespace karst::detail
