#include "slides/repose_cone.hpp"

#include "field/chunk_bits.hpp"

namespace karst::detail {
namespace {

/// Degrees. Whole voxels can only hold a slope that is steeper than the cone, by about this much.
constexpr double rounding_allowance = 0.5;
/// In voxels: how far a path may lie over the grain, in a volume that is tilted.
constexpr double highest_climb = 0.6;

double length_across(Vec3 way, Vec3 down) { return length(way - down * dot(way, down)); }

/// The neighbour of a voxel that lies lower, and nearest to the line from the origin.
VoxelPos next_below(VoxelPos offset, Vec3 down) {
    VoxelPos best;
    double nearest = HUGE_VAL;
    for (const AxisStep way : all_ways) {
        const double aside = length_across(corner_of(way.from(offset)), down);
        if (parts(down)[way.axis] * way.sign <= 0 || aside >= nearest) continue;
        nearest = aside;
        best = way.from(offset);
    }
    return best;
}

}  // namespace

ReposeCone::ReposeCone(double degrees, Vec3 down) {
    const double sine = sin_degrees(degrees - rounding_allowance);
    const double cosine = cos_degrees(degrees - rounding_allowance);
    const auto depth_in_cone = [&](Vec3 way) {
        return dot(way, down) * cosine - length_across(way, down) * sine;
    };
    // The thinnest layer over the cone whose voxels are joined through faces.
    const auto is_on_path = [&](Vec3 way) {
        const Vec3 aside = way - down * dot(way, down);
        const Vec3 normal = down * cosine - aside * (sine / std::max(length(aside), 1e-9));
        const double thickness = std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z);
        return depth_in_cone(way) > -thickness && dot(way, down) > -highest_climb;
    };
    const auto node_at = [&](VoxelPos offset) {
        return Node{offset, depth_in_cone(corner_of(offset)) / length(corner_of(offset))};
    };

    nodes.push_back({{}, -1});
    std::map<VoxelPos, std::size_t> indices{{{}, 0}};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i].is_goal()) continue;
        for (const AxisStep step : all_ways) {
            const VoxelPos offset = step.from(nodes[i].offset);
            const Vec3 way = corner_of(offset);
            if (dot(way, way) > reach * reach || !is_on_path(way)) continue;
            const auto [found, is_new] = indices.try_emplace(offset, nodes.size());
            if (is_new) nodes.push_back(node_at(offset));
            nodes[i].next.push_back(static_cast<std::uint16_t>(found->second));
        }
    }
    for (VoxelPos offset; length(corner_of(offset)) < reach;) {
        offset = next_below(offset, down);
        plumb.push_back(node_at(offset));
    }
}

const ReposeCone& ReposeCones::of(double degrees, Vec3 down) {
    constexpr std::size_t most = 32;
    const std::array key{degrees, down.x, down.y, down.z};
    if (cones_.size() >= most && !cones_.contains(key)) cones_.clear();
    return cones_.try_emplace(key, degrees, down).first->second;
}

}  // namespace karst::detail
