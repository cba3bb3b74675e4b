#include "field/ray_cast.hpp"

#include <limits>

#include "core/maths.hpp"
#include "field/sampling.hpp"

namespace karst::detail {
namespace {

/// A stretch of the ray, as distances from its origin.
struct Stretch {
    double from, to;
};

Stretch part_within(const VoxelBox& box, const VoxelRay& ray) {
    Stretch stretch{0, ray.length};
    for (int axis = 0; axis < 3; ++axis) {
        const double origin = parts(ray.origin)[axis];
        const double direction = parts(ray.direction)[axis];
        if (direction == 0) {
            if (origin < box.min[axis] || origin > box.max[axis]) return {1, 0};
            continue;
        }
        const double low = (box.min[axis] - origin) / direction;
        const double high = (box.max[axis] - origin) / direction;
        stretch.from = std::max(stretch.from, std::min(low, high));
        stretch.to = std::min(stretch.to, std::max(low, high));
    }
    return stretch;
}

class RayCaster {
public:
    RayCaster(const Field& field, const VoxelRay& ray) : field_(field), ray_(ray), cursor_(field) {}

    /// Halves the stretch until it is known to be in air, or is short enough to walk.
    std::optional<VoxelHit> search(Stretch stretch) {
        constexpr double longest_walk = 8;
        const VoxelBox cells = VoxelBox::of(Cell::around(ray_.at(stretch.from))) |
                               VoxelBox::of(Cell::around(ray_.at(stretch.to)));
        if (field_.side({cells.min, cells.max + 1}) == Side::air) return {};
        if (stretch.to - stretch.from <= longest_walk) return walk(stretch);
        const double middle = (stretch.from + stretch.to) / 2;
        if (auto hit = search({stretch.from, middle})) return hit;
        return search({middle, stretch.to});
    }

private:
    std::optional<VoxelHit> walk(Stretch stretch) {
        VoxelPos first = Cell::around(ray_.at(stretch.from));
        for (double at = stretch.from;;) {
            const auto [exit, axis] = exit_from(first);
            const double end = std::clamp(exit, at, stretch.to);
            if (const Cell cell = cursor_.cell(first); cell.has_rock()) {
                if (auto hit = enter_rock(cell, {at, end})) return hit;
            }
            if (exit >= stretch.to) return {};
            first[axis] += parts(ray_.direction)[axis] > 0 ? 1 : -1;
            at = end;
        }
    }

    std::pair<double, int> exit_from(VoxelPos first) const {
        std::pair<double, int> exit{std::numeric_limits<double>::infinity(), 0};
        for (int axis = 0; axis < 3; ++axis) {
            const double direction = parts(ray_.direction)[axis];
            if (direction == 0) continue;
            const double face = first[axis] + (direction > 0 ? 1.5 : 0.5);
            exit = std::min(exit, {(face - parts(ray_.origin)[axis]) / direction, axis});
        }
        return exit;
    }

    // The distance along a ray is a cubic within a cell, and can dip into rock and out again.
    std::optional<VoxelHit> enter_rock(const Cell& cell, Stretch stretch) const {
        constexpr int probes = 8;
        double air = stretch.from;
        for (int probe = 0; probe <= probes; ++probe) {
            double rock = stretch.from + (stretch.to - stretch.from) * probe / probes;
            if (cell.distance_at(ray_.at(rock)) >= 0) {
                air = rock;
                continue;
            }
            for (int halving = 0; halving < 16; ++halving) {
                const double middle = (air + rock) / 2;
                (cell.distance_at(ray_.at(middle)) < 0 ? rock : air) = middle;
            }
            const Vec3 normal = cell.normal_at(ray_.at(air));
            return VoxelHit{air, normal == Vec3{} ? -ray_.direction : normal,
                            cell.material_at(ray_.at(rock))};
        }
        return {};
    }

    const Field& field_;
    const VoxelRay& ray_;
    VoxelCursor cursor_;
};

}  // namespace

std::optional<VoxelHit> cast_ray(const Field& field, const VoxelRay& ray) {
    // Asking about a longer stretch at once would cost more than it could skip.
    constexpr double stride = 256;
    const Stretch whole = part_within(field.extent(), ray);
    RayCaster caster(field, ray);
    double from = whole.from;
    for (; from <= whole.to; from += stride) {
        if (auto hit = caster.search({from, std::min(from + stride, whole.to)})) return hit;
    }
    return {};
}

}  // namespace karst::detail
