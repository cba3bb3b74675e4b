#include "stream/neighbour_changes.hpp"

#include "core/bounds.hpp"
#include "mesh/flanges.hpp"
#include "mesh/trim.hpp"
#include "stream/nearby.hpp"
#include "volume/neighbours.hpp"

namespace karst::detail {
namespace {

/// A change of full detail alters the voxels of a coarse level up to this many away.
constexpr int coarse_spread = 2 * coarsen_margin + 1;

/// Of any piece beyond the voxels that it reads, in those of the volume that changes.
int reach_at(int level) { return (flange_reach + (level > 0 ? coarse_spread : 0)) << level; }

/// What the pieces of another volume are to take for changed. `is_flanged` is whether the box bears
/// on the flanges at the sides of the volume that it is in.
ChangedRegion region_in(const VolumeState& other, const VoxelMap& map, const VoxelBox& box,
                        bool is_flanged, int level) {
    const int spread =
        static_cast<int>(std::ceil((flange_reach + coarse_spread) * map.scale())) + trim_reach;
    const VoxelBox mapped = map.box(box.grown(is_flanged ? flange_reach : trim_reach));
    const VoxelBox near =
        mapped.grown(trim_reach) & other.extent().grown(level > 0 ? (spread + band) << level : 0);
    return {near, near, spread};
}

}  // namespace

NeighbourChanges::Regions NeighbourChanges::of_voxels(const VolumeState& volume,
                                                      const VoxelBox& box) const {
    Regions regions;
    if (!is_alone() && is_ground(volume) && !box.empty())
        add(volume, volume.frame(), box, Extent::voxels, regions);
    return regions;
}

NeighbourChanges::Regions NeighbourChanges::of_place(const VolumeState& volume,
                                                     VolumeChange change) {
    const bool stays = change != VolumeChange::removed && is_ground(volume);
    if (change == VolumeChange::posed && stays == places_.contains(volume.id())) return {};
    Regions regions;
    if (const auto before = places_.extract(volume.id()))
        add(volume, before.mapped(), volume.base().room(), Extent::whole_volume, regions);
    if (stays) {
        places_.emplace(volume.id(), volume.frame());
        add(volume, volume.frame(), volume.base().room(), Extent::whole_volume, regions);
    }
    // All of its pieces are new, or gone.
    if (change == VolumeChange::added || change == VolumeChange::removed)
        std::erase_if(regions, [&](const auto& region) { return region.first == volume.id(); });
    return regions;
}

void NeighbourChanges::add(const VolumeState& volume, const Frame& frame, const VoxelBox& box,
                           Extent extent, Regions& regions) const {
    if (box.empty()) return;
    const int coarsest = coarsest_level_in(frame.to_world(box));
    const int own_level = is_drawn_coarser(volume) ? coarsest : 0;
    const VolumeState* largest = volumes_.coarsest();
    const double others_reach =
        largest != nullptr ? reach_at(coarsest) * largest->frame().voxel_size() : 0;
    const bool is_flanged =
        joins(volume) && (volume.traits().has_tiles || !volume.bounds().contains(box.grown(3)));
    bool has_neighbour = false;
    for (const VolumeState* other :
         volumes_.around(grown(frame.to_world(box.grown(reach_at(own_level))), others_reach))) {
        if (other == &volume || !is_ground(*other)) continue;
        const int level = is_drawn_coarser(*other) ? coarsest : 0;
        const VoxelMap there(frame, other->frame());
        const VoxelBox near =
            there.box(box.grown(reach_at(own_level))).grown(reach_at(level)) & other->extent();
        if (near.empty() || other->side(near) == Side::air) continue;
        has_neighbour = true;
        regions.emplace_back(other->id(), region_in(*other, there, box, is_flanged, level));
        if (extent == Extent::voxels) continue;
        regions.emplace_back(volume.id(), region_in(volume, VoxelMap(other->frame(), frame), near,
                                                    joins(*other), own_level));
    }
    // A piece that had lost all its triangles may get some back, though no voxel has turned.
    if (has_neighbour && extent == Extent::voxels) {
        const VoxelBox own = box.grown(is_flanged ? flange_reach : 1);
        regions.push_back({volume.id(), {own, own, flange_reach}});
    }
    std::erase_if(regions, [](const auto& region) { return region.second.box.empty(); });
}

int NeighbourChanges::coarsest_level_in(const Bounds& box) const {
    // A piece reads the next level before the ground has come to it.
    constexpr double margin = 1.5;
    const Vec3 half = (box.max - box.min) / 2;
    std::optional<double> least;
    for (const auto& [id, viewer] : viewers_.all()) {
        if (!viewer.visuals) continue;
        const double farthest = length(box.min + half - viewer.position) + length(half);
        const double times = margin * farthest / viewer.detail_distance;
        least = std::min(times, least.value_or(times));
    }
    int level = 0;
    while (level < CoarseLevels::max_level && least.value_or(0) > (1 << level)) ++level;
    return level;
}

}  // namespace karst::detail
