#include "sandbox/debug/smoke_views.hpp"

#include <fmt/core.h>

namespace karst::sandbox {
namespace {

struct SmokyVoxel {
    /// Whether no smoke lies beyond that side.
    bool is_bare(int side) const {
        const std::array<int, 3> strides = {1, grid.size[0], grid.size[0] * grid.size[1]};
        return grid.density[index + strides[side / 2] * (side % 2 * 2 - 1)] == 0;
    }
    /// `scale` 1 is the whole voxel.
    Bounds box(double scale) const {
        const glm::dvec3 at(glm::ivec3(index % grid.size[0], index / grid.size[0] % grid.size[1],
                                       index / grid.size[0] / grid.size[1]));
        const WorldPos centre = grid.bounds.min + Vec3{at.x + 0.5, at.y + 0.5, at.z + 0.5} * edge;
        const Vec3 half = Vec3{1, 1, 1} * (edge * scale / 2);
        return {centre - half, centre + half};
    }

    const SmokeGrid& grid;
    double edge;
    int index;
};

template <class Visit>
void for_each_side(const SmokeFrame& smoke, const Visit& visit) {
    for (const auto& [cloud, grid] : smoke.clouds) {
        for (int i = 0; i < std::ssize(grid.density); ++i) {
            for (int side = 0; side < DebugDraw::box_sides && grid.density[i] > 0; ++side)
                visit(SmokyVoxel{grid, cloud.smoke.voxel_size, i}, side);
        }
    }
}

}  // namespace

void sketch_smoke_wireframe(const DebugSubject& subject, DebugDraw& sketch) {
    for_each_side(subject.smoke, [&](const SmokyVoxel& voxel, int side) {
        if (voxel.is_bare(side)) sketch.outline_side(voxel.box(1), side, {0, 0.25, 0.6, 0.35});
    });
}

void sketch_smoke_cubes(const DebugSubject& subject, DebugDraw& sketch) {
    for_each_side(subject.smoke, [&](const SmokyVoxel& voxel, int side) {
        const double opacity = 0.85 * voxel.grid.density[voxel.index] / 255;
        if (voxel.is_bare(side)) sketch.fill_side(voxel.box(0.94), side, {0.5, 0.8, 1, opacity});
    });
}

void sketch_smoke_heat(const DebugSubject& subject, DebugDraw& sketch) {
    for_each_side(subject.smoke, [&](const SmokyVoxel& voxel, int side) {
        const float late = static_cast<float>(voxel.grid.order[voxel.index]) / 255;
        // Late voxels are small, so that the early ones show through them.
        sketch.fill_side(voxel.box(0.55 - 0.35 * late), side, {heat_colour(late), 0.9});
    });
}

void sketch_smoke_labels(const DebugSubject& subject, DebugDraw& sketch) {
    constexpr std::array phases = {"idle", "expanding", "sustained", "dissipating", "finished"};
    for (const auto& [cloud, grid] : subject.smoke.clouds) {
        const WorldPos top{cloud.position.x,
                           cloud.voxels > 0 ? grid.bounds.max.y : cloud.position.y,
                           cloud.position.z};
        sketch.labels.push_back(
            {top, fmt::format("cloud {}: {}\n{} voxels\nchecksum {:08x}", cloud.id.value,
                              phases[static_cast<std::size_t>(cloud.phase)], cloud.voxels,
                              cloud.checksum)});
    }
}

}  // namespace karst::sandbox
