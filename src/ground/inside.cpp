#include "ground/inside.hpp"

#include <optional>

#include "core/maths.hpp"
#include "ground/crossings.hpp"
#include "ground/winding.hpp"

namespace karst::detail {
namespace {

using Distances = BrickGrid<float>;

/// Samples for which one evaluation of the rim's winding will do.
struct Zone {
    VoxelBox box;
    VoxelPos middle;
    double value = 0;
    Vec3 gradient = {};  ///< Zero unless a lid may be within reach.

    double winding(VoxelPos p, int crossings) const {
        return crossings + value + dot(gradient, corner_of(p - middle));
    }
};

// Counts of crossings are whole, so a lid can lie only where the rim's part is a whole number and a
// half. That part is smooth on the scale of the distance to the rim.
std::optional<Zone> as_zone(const RimTree& rim, const VoxelBox& box, double reach) {
    const VoxelPos half = coarser<VoxelSpace>(box.size(), 1);
    const VoxelPos middle = box.min + half;
    const double radius = length(corner_of(half));
    const auto [value, gradient, clearance] = rim_winding(rim, corner_of(middle));
    if (clearance > 2 * radius) {
        const double margin = std::abs(value - std::floor(value) - 0.5);
        const double bend = radius / clearance;
        if (margin > 2 * length(gradient) * (radius + reach) + bend * bend) {
            return Zone{box, middle, value};
        }
    }
    // A tangent plane misplaces the lid by about radius² / (2 clearance), at the corners.
    if (radius * radius <= clearance / 4) return Zone{box, middle, value, gradient};
    return std::nullopt;
}

void find_zones(const RimTree& rim, const VoxelBox& box, double reach, std::vector<Zone>& zones) {
    const VoxelPos size = box.size();
    int axis = size.y >= size.z ? 1 : 2;
    if (!meets_curtain(rim, box)) {
        if (const auto zone = as_zone(rim, box, reach)) return zones.push_back(*zone);
        if (size.x > size[axis]) axis = 0;
    }
    VoxelBox low = box;
    VoxelBox high = box;
    low.max[axis] = high.min[axis] = box.min[axis] + size[axis] / 2;
    find_zones(rim, low, reach, zones);
    find_zones(rim, high, reach, zones);
}

/// Visits samples that lie in one brick, with their winding numbers.
template <class Visit>
void for_each_winding(const Zone& zone, const Crossings& crossings, const VoxelBox& part,
                      Visit&& visit) {
    VoxelBox firsts = part;
    firsts.max.x = firsts.min.x + 1;
    firsts.for_each([&](VoxelPos first) {
        const auto counts = crossings.counts_from(first);
        for (VoxelPos p = first; p.x < part.max.x; ++p.x) {
            visit(p, zone.winding(p, counts[p.x - first.x]));
        }
    });
}

void add_lid(const Zone& zone, const Crossings& crossings, Distances& distances) {
    const double slope = length(zone.gradient);
    if (slope == 0) return;
    bricks_of(zone.box).for_each([&](BrickPos position) {
        for_each_winding(
            zone, crossings, zone.box & samples_of(position), [&](VoxelPos p, double w) {
                const double distance = std::abs(std::abs(w) - 0.5) / slope;
                if (distance >= distances.at(p)) return;
                distances.own(position)[index_in_brick(p)] = static_cast<float>(distance);
            });
    });
}

void add_signs(const Zone& zone, const Crossings& crossings, Distances& distances) {
    bricks_of(zone.box).for_each([&](BrickPos position) {
        const VoxelBox samples = samples_of(position);
        if (distances.slot(position) > Distances::inside) {
            Distances::Brick& brick = distances.own(position);
            for_each_winding(zone, crossings, zone.box & samples, [&](VoxelPos p, double w) {
                brick[index_in_brick(p)] *= std::abs(w) > 0.5 ? -1.0F : 1.0F;
            });
        } else if (zone.box.contains(samples.min)) {
            const double w = zone.winding(samples.min, crossings.counts_from(samples.min)[0]);
            if (std::abs(w) > 0.5) distances.set_inside(position);
        }
    });
}

}  // namespace

void mark_inside(const GridMesh& mesh, Distances& distances) {
    const VoxelBox box = samples_of(distances.box());
    std::vector<Zone> zones;
    find_zones(RimTree(mesh), box, distances.limit(), zones);
    const Crossings crossings(mesh, box);
    // Lids first: after them, a brick that has no samples of its own is all on one side.
    for (const Zone& zone : zones) add_lid(zone, crossings, distances);
    for (const Zone& zone : zones) add_signs(zone, crossings, distances);
}

}  // namespace karst::detail
